#include "kernels/dispatch.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/errors.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace whowrote {
namespace {

constexpr std::array<std::string_view, 3> kNames = {"portable", "avx2", "avx512"};

#if defined(__x86_64__)
// Asks the processor itself, because __builtin_cpu_supports needs a library that clang-cl does not
// link. The operating system must also save the wide registers.
InstructionSet ask_processor() {
  constexpr unsigned kSavesAvx = 0x06, kSavesAvx512 = 0xE6;
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned eax, ebx, ecx, edx, saved;
  if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has(ecx, bit_OSXSAVE | bit_POPCNT) ||
      !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
    return InstructionSet::kPortable;
  }
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
  if (!has(saved, kSavesAvx) || !has(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) {
    return InstructionSet::kPortable;
  }
  const bool avx512 = has(saved, kSavesAvx512) &&
                      has(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
  return avx512 ? InstructionSet::kAvx512 : InstructionSet::kAvx2;
}
#else
InstructionSet ask_processor() { return InstructionSet::kPortable; }
#endif

}  // namespace

InstructionSet instruction_set() {
  static const InstructionSet widest = ask_processor();
  const char* wanted = std::getenv("WHOWROTE_ISA");
  if (!wanted || !*wanted) return widest;
  const auto name = std::find(kNames.begin(), kNames.end(), wanted);
  require(name != kNames.end(), "WHOWROTE_ISA must be portable, avx2 or avx512");
  return std::min(widest, static_cast<InstructionSet>(name - kNames.begin()));
}

std::string_view instruction_set_name() { return kNames[static_cast<int>(instruction_set())]; }

}  // namespace whowrote
