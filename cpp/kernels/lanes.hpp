// The few lane operations that vector extensions cannot express.
#pragma once

#include <cstdint>

#include "kernels/dispatch.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace whowrote {

// Bit i is set where lane i of a comparison's result is true.
[[gnu::always_inline]] inline unsigned lane_bits(Vector<std::int32_t, 16> truths) {
#if defined(__x86_64__)
  return _mm_movemask_ps(reinterpret_cast<__m128>(truths));
#else
  truths &= Vector<std::int32_t, 16>{1, 2, 4, 8};
  return truths[0] | truths[1] | truths[2] | truths[3];
#endif
}

// Bit i is set where values[i] equals `wanted`, for eight values.
template <std::size_t Bytes>
inline unsigned equal_bits(Isa<Bytes>, const std::uint32_t* values, std::uint32_t wanted) {
  using Four = Vector<std::uint32_t, 16>;
  return lane_bits(load<Four>(values) == wanted) | lane_bits(load<Four>(values + 4) == wanted) << 4;
}

// Bit i is set where values[i] is at least `floor`, for sixteen values.
template <std::size_t Bytes>
inline unsigned at_least_bits(Isa<Bytes>, const float* values, float floor) {
  unsigned bits = 0;
  for (int i = 0; i < 16; i += 4)
    bits |= lane_bits(load<Vector<float, 16>>(values + i) >= floor) << i;
  return bits;
}

#if defined(__x86_64__)
[[WHOWROTE_AVX512]] inline unsigned equal_bits(Isa<64>, const std::uint32_t* values,
                                               std::uint32_t wanted) {
  return _mm256_cmpeq_epi32_mask(_mm256_loadu_epi32(values), _mm256_set1_epi32(wanted));
}

[[WHOWROTE_AVX512]] inline unsigned at_least_bits(Isa<64>, const float* values, float floor) {
  return _mm512_cmp_ps_mask(_mm512_loadu_ps(values), _mm512_set1_ps(floor), _CMP_GE_OQ);
}
#endif

}  // namespace whowrote
