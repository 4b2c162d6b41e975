// Tables of (id, key, amount) that differ in their keys or in how they are spelled.
#pragma once

#include <array>

#include "printer.hpp"
#include "random.hpp"

namespace bench {

inline void print_keyed(printer& out, random& dice, std::uint64_t rows, auto print_key,
                        std::string_view line_end = "\n") {
  out << "id,key,amount" << line_end;
  for (std::uint64_t row = 0; row < rows; ++row) {
    out << row << ',';
    print_key(row);
    out << ',' << dice.below(100'000) << line_end;
  }
}

// Unless a table says otherwise, each key comes up ten times on average.
inline std::uint64_t some_key(random& dice, std::uint64_t rows) {
  return mix(1 + dice.below(rows / 10));
}

inline void print_code(printer& out, std::uint64_t key) { out << 'k' << padded{key >> 13, 10, 36}; }

inline void int64_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows,
              [&](auto) { out << static_cast<std::int64_t>(some_key(dice, rows)); });
}

inline void double_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows,
              [&](auto) { out << random(some_key(dice, rows)).unit() * 360 - 180; });
}

inline void boolean_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto) { out << (dice.percent(50) ? "true" : "false"); });
}

inline void day_first_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto) {
    auto const date = day{15'000 + dice.below(5'000)}.calendar();
    out << padded{unsigned{date.day()}, 2} << '/' << padded{unsigned{date.month()}, 2} << '/'
        << std::int64_t{int{date.year()}};
  });
}

// As Spark writes its default DECIMAL(38,18).
inline void decimal_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows,
              [&](auto) { out << cents{some_key(dice, rows) >> 40} << padded{0, 16}; });
}

inline void uuid_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto) {
    auto const high = some_key(dice, rows);
    auto const low = mix(high);
    out << padded{high >> 32, 8, 16} << '-' << padded{high >> 16 & 0xffff, 4, 16} << '-'
        << padded{high & 0xffff, 4, 16} << '-' << padded{low >> 48, 4, 16} << '-'
        << padded{low & 0xffff'ffff'ffff, 12, 16};
  });
}

inline void url_keys(printer& out, random& dice, std::uint64_t rows) {
  constexpr std::string_view prefix = "https://www.example.com/catalogue/products/p/";
  static_assert(prefix.size() == 45);
  print_keyed(out, dice, rows, [&](auto) { out << prefix << (some_key(dice, rows) >> 28); });
}

inline void chinese_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto) {
    random name(some_key(dice, rows));
    for (auto left = name.between(3, 8); left > 0; --left) {
      auto const point = 0x4e00 + name.skewed(3500);
      out << static_cast<char>(0xe0 | point >> 12) << static_cast<char>(0x80 | (point >> 6 & 63))
          << static_cast<char>(0x80 | (point & 63));
    }
  });
}

inline void distinct_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto row) { print_code(out, mix(row)); });
}

inline void ten_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto) { print_code(out, mix(dice.below(10))); });
}

inline void hot_key(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows,
              [&](auto) { print_code(out, dice.percent(90) ? mix(1) : some_key(dice, rows)); });
}

inline void presorted_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto row) { print_code(out, row << 24); });
}

inline void reversed_keys(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto row) { print_code(out, (rows - row) << 24); });
}

inline void crlf(printer& out, random& dice, std::uint64_t rows) {
  print_keyed(out, dice, rows, [&](auto) { print_code(out, some_key(dice, rows)); }, "\r\n");
}

inline void all_quoted(printer& out, random& dice, std::uint64_t rows) {
  out << "\"id\",\"key\",\"amount\"\n";
  for (std::uint64_t row = 0; row < rows; ++row) {
    out << '"' << row << "\",\"";
    print_code(out, some_key(dice, rows));
    out << "\",\"" << dice.below(100'000) << "\"\n";
  }
}

inline void mostly_null(printer& out, random& dice, std::uint64_t rows) {
  out << "id,key,amount\n";
  for (std::uint64_t row = 0; row < rows; ++row) {
    out << row << ',';
    if (dice.percent(10)) print_code(out, some_key(dice, rows));
    out << ',';
    if (dice.percent(10)) out << dice.below(100'000);
    out << '\n';
  }
}

// id, key and amount are columns 0, 17 and 38 of 40.
inline void wide(printer& out, random& dice, std::uint64_t rows) {
  static constexpr std::array states{"new", "paid", "shipped", "returned", "on hold", ""};
  out << "id";
  for (std::uint64_t column = 1; column < 40; ++column) {
    if (column == 17 || column == 38) {
      out << (column == 17 ? ",key" : ",amount");
    } else {
      out << ",c" << column;
    }
  }
  for (std::uint64_t row = 0; row < rows; ++row) {
    out << '\n' << row;
    for (int column = 1; column < 40; ++column) {
      out << ',';
      if (column == 17) {
        print_code(out, some_key(dice, rows));
      } else if (column % 3 == 0) {
        out << dice.pick(states);
      } else {
        out << dice.below(100'000);
      }
    }
  }
  out << '\n';
}

inline void long_values(printer& out, random& dice, std::uint64_t rows) {
  out << "id,key,text\n";
  for (std::uint64_t row = 0; row < rows; ++row) {
    out << row << ',';
    print_code(out, some_key(dice, rows));
    for (int word = 0; word < 114; ++word) {
      out << (word == 0 ? ',' : ' ') << padded{dice.next() >> 32, 8, 16};
    }
    out << '\n';
  }
}

inline void json_values(printer& out, random& dice, std::uint64_t rows) {
  out << "id,key,text\n";
  for (std::uint64_t row = 0; row < rows; ++row) {
    out << row << ',';
    print_code(out, some_key(dice, rows));
    out << R"(,"{""user"": "")" << (dice.next() >> dice.below(60)) << R"("", ""tags"": [)";
    for (auto left = dice.below(4); left > 0; --left) {
      out << R"("")" << padded{dice.below(100'000), 0, 36} << R"("", )";
    }
    out << "0]}\"\n";
  }
}

}  // namespace bench
