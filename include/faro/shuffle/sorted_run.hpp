// Sorted rows as a reducer walks them: whole groups, side by side in memory or in a mapped file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <faro/shuffle/row.hpp>
#include <faro/system/mapped_file.hpp>
#include <string_view>

namespace faro::detail {

// A "stretch" is all the rows that share the first `prefix` bytes of their keys: a group or a
// subgroup. Nothing records where one ends; walking it finds out.
class sorted_run {
 public:
  explicit sorted_run(std::string_view rows, mapped_file* mapping = nullptr)
      : begin_(rows.data()), end_(begin_ + rows.size()), mapping_(mapping), hint_(begin_) {}

  char const* begin() const { return begin_; }
  char const* end() const { return end_; }
  padded_region region() const { return {begin_, static_cast<std::size_t>(end_ - begin_)}; }

  // The row after `row` in its stretch, or null.
  FARO_INLINE char const* next(char const* row, std::size_t prefix) {
    char const* const following = after(row);
    if (following != end_ && starts_with_columns(row_key(following), row_key(row).data(), prefix))
      return following;
    hint_ = row;
    hint_prefix_ = prefix;
    return nullptr;
  }

  // The last row of the stretch that `row` is in. This is immediate if that was the last walked.
  FARO_INLINE char const* last(char const* row, std::size_t prefix) {
    if (hint_ > row && starts_with_columns(row_key(hint_), row_key(row).data(), prefix))
      row = hint_;
    if (row == hint_ && hint_prefix_ <= prefix) return row;
    char const* const columns = row_key(row).data();
    for (char const* following = after(row);
         following != end_ && starts_with_columns(row_key(following), columns, prefix);
         following = after(row))
      row = following;
    hint_ = row;
    hint_prefix_ = prefix;
    return row;
  }

  // The first row of the stretch, from `row` on, whose next column is encoded as `column`, or null.
  FARO_INLINE char const* find(char const* row, std::size_t prefix, std::string_view column) {
    for (; row; row = next(row, prefix)) {
      auto const key = row_key(row);
      auto const size =
          column.size() <= padding ? column.size() : std::min(column.size(), key.size() - prefix);
      auto const order = size == 1 ? static_cast<unsigned char>(key[prefix]) -
                                         static_cast<unsigned char>(column[0])
                                   : std::memcmp(key.data() + prefix, column.data(), size);
      if (order >= 0) return order == 0 ? row : nullptr;
    }
    return nullptr;
  }

  FARO_INLINE char const* after(char const* row) {
    char const* const following = row + row_size(row);
    auto const moved =
        reinterpret_cast<std::uintptr_t>(row) ^ reinterpret_cast<std::uintptr_t>(following);
    if (moved >= mapped_file::window) [[unlikely]]
      entered(following);
    return following;
  }

 private:
  [[gnu::cold, gnu::noinline]] void entered(char const* position) {
    crew::checkpoint();
    if (mapping_) mapping_->visit(position);
  }

  char const* begin_;
  char const* end_;
  mapped_file* mapping_;
  // Where a walk last ended: the next row differs within this many bytes of the key.
  char const* hint_;
  std::size_t hint_prefix_ = ~std::size_t{0};
};

}  // namespace faro::detail
