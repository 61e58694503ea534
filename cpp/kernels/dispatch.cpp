#include "kernels/dispatch.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/errors.hpp"

namespace whowrote {
namespace {

constexpr std::array<std::string_view, 3> kNames = {"portable", "avx2", "avx512"};

InstructionSet widest_supported() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) {
    return InstructionSet::kPortable;
  }
  const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
  return avx512 ? InstructionSet::kAvx512 : InstructionSet::kAvx2;
#else
  return InstructionSet::kPortable;
#endif
}

}  // namespace

InstructionSet instruction_set() {
  const char* wanted = std::getenv("WHOWROTE_ISA");
  if (!wanted || !*wanted) return widest_supported();
  const auto name = std::find(kNames.begin(), kNames.end(), wanted);
  require(name != kNames.end(), "WHOWROTE_ISA must be portable, avx2 or avx512");
  return std::min(widest_supported(), static_cast<InstructionSet>(name - kNames.begin()));
}

std::string_view instruction_set_name() { return kNames[static_cast<int>(instruction_set())]; }

}  // namespace whowrote
