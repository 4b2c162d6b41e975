// Deals the one bucket of a total order out to a bucket for each range of keys.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <faro/shuffle/key_ranges.hpp>
#include <faro/shuffle/shuffle_store.hpp>
#include <faro/system/crew.hpp>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace faro::detail {

// For one thread.
class dealer {
 public:
  dealer(key_ranges const& ranges, bucket_writer& to) : ranges_(ranges), to_(to) {}

  // Long rows, and rows that were nearly in order, stay where they are. It then returns true, and
  // the part's memory must last as long as the writer's.
  [[gnu::hot, gnu::noinline]] bool deal(segment const& part) {
    auto const rows = part.load(rows_space_);
    auto* const range = range_space_.reserve_array<std::uint32_t>(part.rows);
    ranges_.route(rows, range);
    std::size_t runs = 1;
    for (std::size_t index = 1; index < part.rows; ++index)
      runs += range[index] != range[index - 1] ? 1 : 0;
    if (!part.data || rows.size() < runs * least_run) {
      to_.scatter(rows, range);
      return false;
    }
    if (runs == 1) {
      to_.borrow(range[0], rows, part.rows);
      return true;
    }
    char const* row = rows.data();
    for (std::uint32_t first = 0, last = 0; first < part.rows; first = last) {
      char const* const start = row;
      for (; last < part.rows && range[last] == range[first]; ++last) row += row_size(row);
      to_.borrow(range[first], {start, row}, last - first);
    }
    return true;
  }

 private:
  static constexpr std::size_t least_run = 512;

  key_ranges const& ranges_;
  bucket_writer& to_;
  buffer rows_space_;
  buffer range_space_;
};

// The memory of a store that is being dealt out. A slab is freed with the last part that lies in
// it, so that the new store can use it while it is still in the cache.
class dwindling_slabs {
 public:
  [[gnu::cold]] dwindling_slabs(std::vector<buffer> slabs, std::span<segment const> parts)
      : slabs_(std::move(slabs)), parts_left_(slabs_.size()), homes_(parts.size()) {
    std::size_t home = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (!parts[index].data) continue;
      while (!holds(slabs_[home], parts[index].data)) home = (home + 1) % slabs_.size();
      homes_[index] = home;
      ++parts_left_[home];
    }
    for (home = 0; home < slabs_.size(); ++home)
      if (parts_left_[home] == 0) slabs_[home] = {};
  }

  // For a part that is in memory. Any thread may call this.
  void done_with(std::size_t part) {
    if (--parts_left_[homes_[part]] == 0) slabs_[homes_[part]] = {};
  }

  std::vector<buffer> take_rest() { return std::move(slabs_); }

 private:
  static bool holds(buffer const& slab, char const* place) {
    return reinterpret_cast<std::uintptr_t>(place) - reinterpret_cast<std::uintptr_t>(slab.data()) <
           slab.capacity();
  }

  std::vector<buffer> slabs_;
  std::vector<std::atomic<std::size_t>> parts_left_;
  std::vector<std::size_t> homes_;  // of each part, its slab
};

// Returns a new store. `from` is of no further use.
FARO_COLD std::unique_ptr<shuffle_store> deal_ranges(shuffle_store& from, key_ranges const& ranges,
                                                     std::size_t buckets, crew& threads) {
  auto shape = from.shape();
  shape.buckets = buckets;
  auto to = std::make_unique<shuffle_store>(shape, from.temp_dir());

  auto const parts = from.segments(0, 1);
  dwindling_slabs slabs(from.take_slabs(), parts);
  std::vector<std::size_t> starts;
  auto const item_size = std::clamp<std::uint64_t>(from.bytes_in(0) / 16, 64 * kib, 4 * mib);
  std::uint64_t size = 0;
  for (std::size_t index = 0; index < parts.size(); size += parts[index++].size) {
    if (index != 0 && size < item_size) continue;
    starts.push_back(index);
    size = 0;
  }
  starts.push_back(parts.size());

  threads.run(0, starts.size() - 1, [&](std::size_t slot, std::size_t item) {
    bucket_writer& writer = to->writer(slot);
    writer.stamp(static_cast<std::uint32_t>(item));
    dealer rows(ranges, writer);
    for (auto index = starts[item]; index != starts[item + 1]; ++index)
      if (!rows.deal(parts[index]) && parts[index].data) slabs.done_with(index);
    writer.seal();
  });
  to->keep(slabs.take_rest());
  return to;
}

}  // namespace faro::detail
