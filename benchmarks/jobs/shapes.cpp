// One aggregation and one sort, for tables of many shapes.

#include <algorithm>

#include "choice.hpp"

namespace {

using Text = std::optional<std::string_view>;

template <class Type>
struct Fact {
  FARO_RECORD(Fact, (std::int64_t, id), (Type, key), (std::optional<std::int64_t>, amount));
};
struct Totals {
  FARO_RECORD(Totals, (std::int64_t, count), (std::int64_t, amount), (std::int64_t, last_id));
};
template <class Type>
struct Summary {
  FARO_RECORD(Summary, (Type, key), (std::int64_t, count), (std::int64_t, amount),
              (std::int64_t, last_id));
};

struct AddTotals {
  void operator()(Totals& into, Totals const& next) const {
    into = {into.count + next.count, into.amount + next.amount,
            std::max(into.last_id, next.last_id)};
  }
};

// SELECT key, count(*), coalesce(sum(amount), 0), max(id) FROM facts GROUP BY key
template <class Type>
auto totals() {
  using Shuffle = faro::shuffle<Type, Totals, faro::combine<AddTotals>>;
  return faro::input<Fact<Type>>("facts")
      .template map<Shuffle>([](Fact<Type> const& fact, faro::emitter<Shuffle>& out) {
        out.write(fact.key, {1, fact.amount.value_or(0), fact.id});
      })
      .template reduce<Summary<Type>>(
          [](faro::group<Shuffle> const& group, faro::writer<Summary<Type>>& out) {
            Totals const all = group.value();
            out.write({group.key(), all.count, all.amount, all.last_id});
          });
}

struct Place {
  FARO_RECORD(Place, (Text, key), (std::int64_t, id));
};
struct Note {
  FARO_RECORD(Note, (std::int64_t, id), (Text, key), (Text, text));
};

// SELECT * FROM facts ORDER BY key, id
template <class Row, auto Payload>
auto sort() {
  using Shuffle = faro::shuffle<Place, std::decay_t<decltype(Row{}.*Payload)>, faro::total_order>;
  return faro::input<Row>("facts")
      .template map<Shuffle>([](Row const& row, faro::emitter<Shuffle>& out) {
        out.write({row.key, row.id}, row.*Payload);
      })
      .template reduce<Row>([](faro::group<Shuffle> const& group, faro::writer<Row>& out) {
        for (auto const& [place, payload] : group) out.write({place.id, place.key, payload});
      });
}

}  // namespace

int main(int argc, char** argv) {
  using bench::job_main;
  return bench::choose(argc, argv,
                       {{"int64_totals", job_main<totals<std::int64_t>>},
                        {"double_totals", job_main<totals<double>>},
                        {"boolean_totals", job_main<totals<bool>>},
                        {"date_totals", job_main<totals<faro::date>>},
                        {"decimal_totals", job_main<totals<faro::decimal<38, 18>>>},
                        {"text_totals", job_main<totals<Text>>},
                        {"sort", job_main<sort<Fact<Text>, &Fact<Text>::amount>>},
                        {"sort_texts", job_main<sort<Note, &Note::text>>}});
}
