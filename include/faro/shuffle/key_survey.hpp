// Finds the bits on which any two keys differ, in one window of their bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <faro/shuffle/row.hpp>
#include <faro/system/simd.hpp>
#include <string_view>

namespace faro::detail {

class key_survey {
 public:
  static constexpr std::size_t window = 16;

  // Ones for the bytes of the window at `offset` that belong to `key`. The key ends at most a
  // window before it.
  FARO_INLINE static char const* own_bytes(std::string_view key, std::size_t offset) {
    return leading_ones(
        std::min<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(key.size() - offset), window));
  }

  FARO_INLINE key_survey(char const* any_row, std::size_t offset)
      : offset_(offset), model_(bytes_of(row_key(any_row))) {}

  FARO_INLINE void add(char const* row) {
    auto const key = row_key(row);
    varying_ |= bytes_of(key) ^ model_;
    longest_ = std::max(longest_, key.size());
  }

  std::size_t offset() const { return offset_; }
  std::size_t longest_key() const { return longest_; }

  // As key_word gives them.
  std::array<std::uint64_t, 2> varying() const {
    auto const words = reinterpret_cast<words2>(varying_);
    return {__builtin_bswap64(words[0]), __builtin_bswap64(words[1])};
  }

 private:
  FARO_INLINE bytes16 bytes_of(std::string_view key) const {
    return load<bytes16>(key.data() + offset_) & load<bytes16>(own_bytes(key, offset_));
  }

  std::size_t offset_;
  bytes16 model_;
  bytes16 varying_{};
  std::size_t longest_ = 0;
};

}  // namespace faro::detail
