// Prints one benchmark table. The same kind and row count always give the same bytes.

#include <array>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include "analytic_tables.hpp"
#include "shape_tables.hpp"
#include "shop_tables.hpp"

namespace bench {
namespace {

struct table_kind {
  std::string_view name;
  void (*print)(printer&, random&, std::uint64_t rows);
};

constexpr auto kinds = std::to_array<table_kind>({
    {"customers", customers},
    {"orders", orders},
    {"hot_orders", hot_orders},
    {"actions", actions},
    {"words", words},
    {"clicks", clicks},
    {"int64_keys", int64_keys},
    {"double_keys", double_keys},
    {"boolean_keys", boolean_keys},
    {"day_first_keys", day_first_keys},
    {"decimal_keys", decimal_keys},
    {"uuid_keys", uuid_keys},
    {"url_keys", url_keys},
    {"chinese_keys", chinese_keys},
    {"distinct_keys", distinct_keys},
    {"ten_keys", ten_keys},
    {"hot_key", hot_key},
    {"presorted_keys", presorted_keys},
    {"reversed_keys", reversed_keys},
    {"crlf", crlf},
    {"all_quoted", all_quoted},
    {"mostly_null", mostly_null},
    {"wide", wide},
    {"long_values", long_values},
    {"json_values", json_values},
    {"tpch_lineitem", tpch_lineitem},
    {"tpch_customer", tpch_customer},
    {"tpch_orders", tpch_orders},
    {"h2o_groups", h2o_groups},
    {"h2o_left", h2o_left},
    {"h2o_right", h2o_right},
});

void generate(std::string const& name, std::uint64_t rows) {
  for (auto const& kind : kinds) {
    if (kind.name != name) continue;
    std::uint64_t seed = 0;
    for (char const letter : name) seed = mix(seed + static_cast<unsigned char>(letter));
    random dice(seed);
    printer out;
    kind.print(out, dice, rows);
    out.flush();
    return;
  }
  throw std::invalid_argument("no table is called " + name);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: generate KIND ROWS");
  bench::generate(argv[1], std::stoull(argv[2]));
} catch (std::exception const& error) {
  std::fprintf(stderr, "generate: %s\n", error.what());
  return 1;
}
