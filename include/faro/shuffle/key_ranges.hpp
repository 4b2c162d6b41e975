// Cuts the keys of a total order into ranges of about equal size, by a sample.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <faro/shuffle/hash.hpp>
#include <faro/shuffle/row_sorter.hpp>
#include <faro/shuffle/shuffle_type.hpp>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace faro::detail {

// Each pair draws a ticket from its task and its place in that task, and the lowest tickets make
// the sample. So the sample is the same whichever threads or machines ran the tasks.
class key_sample {
 public:
  // `first` counts the pairs that the task wrote before these. Any thread may call this.
  [[gnu::hot, gnu::noinline]] void offer(shuffle_type const& type, std::string_view rows,
                                         std::uint64_t task, std::uint64_t first) {
    auto const bar = bar_.load(std::memory_order_relaxed);
    for (char const *row = rows.data(), *end = row + rows.size(); row != end;
         row += row_size(row)) {
      auto const ticket = hash_words(first++, task);
      if (ticket <= bar) [[unlikely]]
        admit({row_key(row).data(), std::min(type.group_prefix(row), longest_key)}, ticket);
    }
  }

  // The sample as rows, for `merge` in another process.
  [[gnu::cold]] std::string_view rows() {
    trim();
    return rows_.view();
  }

  // `rows` must be padded.
  [[gnu::cold]] void merge(std::string_view rows) {
    for (char const *row = rows.data(), *end = row + rows.size(); row != end; row += row_size(row))
      admit(row_key(row), ticket_of(row));
  }

  // The first key of each range but the first: fewer than `ranges` in all. None is inside a group.
  [[gnu::cold]] std::vector<std::string> cuts(std::size_t ranges) {
    trim();
    std::vector<char const*> keys(count_);
    char const* row = rows_.data();
    for (auto& key : keys) key = std::exchange(row, row + row_size(row));
    row_sorter().sort(keys);

    // A key that fills a range alone gets one, and the others share out the ranges that are left.
    std::vector<std::string> result;
    for (std::size_t start = 0, first = 0, last = 0; first < keys.size(); first = last) {
      while (last < keys.size() && row_key(keys[last]) == row_key(keys[first])) ++last;
      auto const left = ranges - result.size();
      if (first != start && left > 1 &&
          (first + last - (2 * start)) * left > 2 * (keys.size() - start)) {
        result.emplace_back(row_key(keys[first]));
        start = first;
      }
    }
    return result;
  }

 private:
  static constexpr std::size_t size = 8192;
  static constexpr std::size_t longest_key = 256;

  static std::uint64_t ticket_of(char const* row) { return load<std::uint64_t>(row_payload(row)); }

  [[gnu::noinline]] void admit(std::string_view key, std::uint64_t ticket) {
    std::scoped_lock const lock(mutex_);
    append_row(rows_, key, sizeof ticket, [&](char* to) {
      store(to, ticket);
      return to + sizeof ticket;
    });
    if (++count_ == size + (size / 2)) trim();
  }

  [[gnu::noinline]] void trim() {
    if (count_ <= size) return;
    std::vector<std::uint64_t> tickets(count_);
    char const* row = rows_.data();
    for (auto& ticket : tickets) ticket = ticket_of(std::exchange(row, row + row_size(row)));
    std::nth_element(tickets.begin(), tickets.begin() + size - 1, tickets.end());
    bar_ = tickets[size - 1];

    char* kept = rows_.data();
    count_ = 0;
    for (row = kept; row != rows_.end();) {
      auto const bytes = row_size(row);
      if (ticket_of(row) <= tickets[size - 1]) {
        std::memmove(kept, row, bytes);
        kept += bytes;
        ++count_;
      }
      row += bytes;
    }
    rows_.end_at(kept);
  }

  std::atomic<std::uint64_t> bar_{~std::uint64_t{0}};
  std::mutex mutex_;  // guards the rest while tasks run
  byte_string rows_;
  std::size_t count_ = 0;
};

class key_ranges {
 public:
  [[gnu::cold]] explicit key_ranges(std::vector<std::string> cuts) : cuts_(std::move(cuts)) {
    lowest_.assign(padding, '\0');
    if (cuts_.empty()) return;
    lowest_.insert(0, cuts_.front());
    auto const& low = cuts_.front();
    auto const& high = cuts_.back();
    while (shared_ < std::min(low.size(), high.size()) && low[shared_] == high[shared_]) ++shared_;
    words_.resize(cuts_.size());
    for (std::size_t index = 0; index < cuts_.size(); ++index) {
      auto const padded = cuts_[index] + std::string(padding, '\0');
      words_[index] = key_word({padded.data(), cuts_[index].size()}, shared_);
    }
  }

  std::size_t size() const { return cuts_.size() + 1; }

  // A row's range is the number of cuts at or below its key. The eight bytes after those that all
  // cuts share nearly always tell it.
  [[gnu::hot, gnu::noinline]] void route(std::string_view rows, std::uint32_t* to) const {
    constexpr std::size_t group = 64;
    char const* row = rows.data();
    for (char const* const end = row + rows.size(); row != end;) {
      char const* members[group];
      std::uint64_t words[group];
      std::size_t count = 0;
      auto least = ~std::uint64_t{0};
      std::uint64_t most = 0;
      for (; count < group && row != end; ++count, row += row_size(row)) {
        members[count] = row;
        words[count] = word_of(row_key(row));
        least = std::min(least, words[count]);
        most = std::max(most, words[count]);
      }
      // Rows that are nearly in order leave few cuts to search.
      auto const first = last_at_most(least);
      std::fill_n(to, count, first);
      // All the searches take each step together, so that none waits for its own last load.
      for (std::size_t left = last_at_most(most) + 1 - first; left > 1; left -= left / 2) {
        auto const half = static_cast<std::uint32_t>(left / 2);
        auto const* const middles = words_.data() + half;
        for (std::size_t index = 0; index < count; ++index)
          to[index] += half & -static_cast<std::uint32_t>(middles[to[index]] <= words[index]);
      }
      for (std::size_t index = 0; index < count && !cuts_.empty(); ++index) {
        auto const nearest = words_[to[index]];
        if (nearest != words[index]) [[likely]]
          to[index] += nearest < words[index] ? 1U : 0U;
        else
          to[index] = static_cast<std::uint32_t>(search(row_key(members[index]), to[index] + 1));
      }
      to += count;
    }
  }

 private:
  // A key that lacks the shared bytes is below all cuts or above them.
  FARO_INLINE std::uint64_t word_of(std::string_view key) const {
    if (key.size() >= shared_ && starts_with_columns(key, lowest_.data(), shared_)) [[likely]]
      return key_word(key, shared_);
    return key < cuts_.front() ? 0 : ~std::uint64_t{0};
  }

  // The place of the last cut whose word is at most `word`, or else 0.
  std::uint32_t last_at_most(std::uint64_t word) const {
    auto const below = std::upper_bound(words_.begin(), words_.end(), word) - words_.begin();
    return static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(below - 1, 0));
  }

  // The answer is at most `high`, and usually close to it.
  [[gnu::noinline]] std::size_t search(std::string_view key, std::size_t high) const {
    std::size_t low = high;
    for (std::size_t step = 1; low != 0 && key < cuts_[low - 1]; step *= 2) {
      high = low - 1;
      low -= std::min(step, low);
    }
    while (low < high) {
      auto const middle = (low + high) / 2;
      if (key < cuts_[middle])
        high = middle;
      else
        low = middle + 1;
    }
    return low;
  }

  std::vector<std::string> cuts_;
  std::vector<std::uint64_t> words_;
  std::string lowest_;  // the first cut, padded
  std::size_t shared_ = 0;
};

}  // namespace faro::detail
