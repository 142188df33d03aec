#include "classroom/submissions/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "classroom/submissions/names.hpp"

namespace ferry::classroom {
namespace {

struct candidates {
  roster_rows rows{};  // one of these, or all of them if it is a group
  bool is_group = false;
  bool by_teacher = false;
  const roster_entry* other_name = nullptr;  // who has its id, but not its name
};

// What a class's folders have around each login, as "hw2-" in "hw2-login".
using affixes = std::pair<std::string, std::string>;

std::vector<affixes> possible_affixes(const std::string& name) {
  constexpr std::size_t most_cuts = 12;
  std::vector<std::size_t> cuts;
  for (std::size_t index = 0; index < name.size() && cuts.size() < most_cuts; ++index) {
    if (std::string_view("-_ .").find(name[index]) != std::string_view::npos) cuts.push_back(index);
  }
  std::vector<affixes> all;
  for (std::size_t first = 0; first <= cuts.size(); ++first) {
    for (std::size_t last = first; last <= cuts.size(); ++last) {
      all.emplace_back(first == 0 ? "" : name.substr(0, cuts[first - 1] + 1),
                       last == cuts.size() ? "" : name.substr(cuts[last]));
    }
  }
  return all;
}

std::string without(const affixes& around, const std::string& name) {
  const std::size_t size = around.first.size() + around.second.size();
  return name.size() > size && name.starts_with(around.first) && name.ends_with(around.second)
             ? name.substr(around.first.size(), name.size() - size)
             : name;
}

class matcher {
 public:
  matcher(const std::map<std::string, submission>& submissions, layout kind, const roster& roster)
      : kind_(kind), roster_(roster) {
    if (kind == layout::plain) affixes_ = shared_affixes(submissions);
  }

  [[nodiscard]] candidates candidates_for(const submission& work) const {
    if ((kind_ == layout::canvas && roster_.from == roster::source::canvas) ||
        (kind_ == layout::moodle && roster_.from == roster::source::moodle_worksheet))
      return by_system_id(work);
    // A system's own numbers mean nothing to another roster.
    if (kind_ == layout::moodle) return or_group(roster_.with_name(work.name), work.name);
    if (kind_ == layout::canvas) {
      const roster_rows named = roster_.with_canvas_name(work.name);
      const roster_rows numbered = roster_.with_id(work.id);
      const bool agrees = numbered.size() == 1 && (roster_.entries[numbered.front()].name.empty() ||
                                                   std::ranges::count(named, numbered.front()) > 0);
      return or_group(agrees ? numbered : named, work.name);
    }
    const candidates bare =
        by_any_key(without(affixes_, work.id), without(affixes_, work.name), "");
    return affixes_ != affixes() && !bare.rows.empty() ? bare
                                                       : by_any_key(work.id, work.name, work.email);
  }

 private:
  [[nodiscard]] candidates or_group(const roster_rows& rows, const std::string& name) const {
    const roster_rows members = roster_.in_group(name);
    return rows.empty() && !members.empty() ? candidates{members, true} : candidates{rows};
  }

  [[nodiscard]] candidates by_any_key(const std::string& id, const std::string& name,
                                      const std::string& email) const {
    roster_rows rows = roster_.with_id(id);
    if (rows.empty() && !email.empty()) rows = roster_.with_id(email);
    return or_group(rows.empty() ? roster_.with_name(name) : rows, name);
  }

  // A name must not stand in for the id: it may be a namesake's, who has left the class. But a
  // group's work has the group's name, with one member's id in Canvas and the group's in Moodle.
  [[nodiscard]] candidates by_system_id(const submission& work) const {
    roster_rows rows = roster_.with_id(work.id);
    std::erase_if(rows, [&](std::size_t row) {  // the number may also be someone's login
      return work.name != "anon" &&
             base::comparable_id(roster_.entries[row].id) != base::comparable_id(work.id);
    });
    const roster_rows members = roster_.in_group(work.name);
    if (rows.size() != 1) return kind_ == layout::moodle ? or_group({}, work.name) : candidates{};
    const roster_entry& entry = roster_.entries[rows.front()];
    const bool anonymous = work.name == "anon" ||
                           std::ranges::count(entry.cells, work.name + " " + work.id) > 0 ||
                           std::ranges::count(entry.cells, work.name + work.id) > 0;
    if (!members.empty() && (kind_ == layout::moodle || std::ranges::count(members, rows[0]) > 0))
      return {members, true};
    if (anonymous || names_agree(work.name, entry.name)) return {rows};
    return {.rows = kind_ == layout::canvas ? rows : roster_rows{}, .other_name = &entry};
  }

  // Those that most folders have, and that match the most of them to the roster.
  [[nodiscard]] affixes shared_affixes(const std::map<std::string, submission>& all) const {
    std::map<affixes, std::size_t> holders;
    for (const auto& [id, work] : all) {
      for (const affixes& each : possible_affixes(id)) ++holders[each];
    }
    const auto matches_with = [&](const affixes& around) {
      return std::ranges::count_if(all, [&](const auto& each) {
        const std::string bare = without(around, each.first);
        return !by_any_key(bare, bare, "").rows.empty();
      });
    };
    affixes best;
    auto most_matches = matches_with(best);
    for (const auto& [around, count] : holders) {
      if (2 * count <= all.size() || matches_with(around) <= most_matches) continue;
      best = around;
      most_matches = matches_with(around);
    }
    return best;
  }

  layout kind_;
  const roster& roster_;
  affixes affixes_;
};

question ask_who(const submission& work, const candidates& found, const roster_rows& unclaimed,
                 const roster& roster) {
  std::string complaint = "fits the same student of the roster as another submission does";
  roster_rows offered = found.rows;
  if (found.other_name != nullptr) {
    complaint = fmt::format("has the number of {}, but another name, so it may be a group's work",
                            found.other_name->name);
    offered = {static_cast<std::size_t>(found.other_name - roster.entries.data())};
  } else if (found.rows.empty()) {
    complaint = "is not on the roster";
    offered = unclaimed;
    // The likeliest first, unless the roster is so far off that this would take long.
    if (offered.size() <= 200)
      std::ranges::stable_partition(offered, [&](std::size_t row) {
        const roster_entry& entry = roster.entries[row];
        std::vector<std::string> known = entry.keys;
        known.push_back(base::spoken(entry.name));
        return !base::closest(base::spoken(work.name), known).empty();
      });
    offered.resize(std::min<std::size_t>(offered.size(), 6));
  } else if (found.rows.size() > 1 && !found.is_group) {
    complaint = "could be several students of the roster";
  }
  const std::string id = yaml_quoted(work.id);
  question asked{work.id, fmt::format("{} {}.", name_and_id(work.name, work.id), complaint)};
  for (const std::size_t row : offered) {
    const roster_entry& entry = roster.entries[row];
    asked.replies.push_back(fmt::format(
        "{{student: {}, is: {}}}  # {}{}", id, yaml_quoted(entry.id),
        base::replaced(entry.name, "\n", " "), found.other_name != nullptr ? ", alone" : ""));
  }
  if (found.rows.empty()) asked.replies.push_back(fmt::format("{{student: {}, is: ID}}", id));
  if (found.rows.empty() || found.other_name != nullptr)
    asked.replies.push_back(fmt::format("{{student: {}, is: [ID, ID]}}  # a group", id));
  asked.replies.push_back(fmt::format("{{student: {}, ignore: true}}", id));
  return asked;
}

}  // namespace

std::map<std::string, roster_match> match_roster(
    const std::map<std::string, submission>& submissions, layout kind, const roster& roster,
    const std::map<std::string, roster_rows>& identified) {
  std::vector<int> teachers_claims(roster.entries.size());
  for (const auto& [id, rows] : identified) {
    for (const std::size_t row : submissions.contains(id) ? rows : roster_rows{})
      ++teachers_claims[row];
  }
  const matcher matcher(submissions, kind, roster);
  std::map<std::string, candidates> found;
  std::vector<int> claims(roster.entries.size());
  for (const auto& [id, work] : submissions) {
    candidates& each = found[id] =
        identified.contains(id) ? candidates{identified.at(id), identified.at(id).size() > 1, true}
                                : matcher.candidates_for(work);
    if (!each.by_teacher && each.rows.size() > 1)
      std::erase_if(each.rows, [&](std::size_t row) { return teachers_claims[row] > 0; });
    if (!each.is_group && each.rows.size() != 1) continue;
    for (const std::size_t row : each.rows) ++claims[row];
  }
  roster_rows unclaimed;
  for (std::size_t row = 0; row < claims.size(); ++row) {
    if (claims[row] == 0) unclaimed.push_back(row);
  }
  std::map<std::string, roster_match> matches;
  for (const auto& [id, each] : found) {
    roster_match& match = matches[id] = {.is_group = each.is_group};
    for (const std::size_t row :
         each.is_group || each.rows.size() == 1 ? each.rows : roster_rows{}) {
      if ((each.by_teacher ? teachers_claims : claims)[row] == 1) match.rows.push_back(row);
    }
    if (match.rows.empty() || match.rows != each.rows || each.other_name != nullptr)
      match.doubt = ask_who(submissions.at(id), each, unclaimed, roster);
  }
  return matches;
}

}  // namespace ferry::classroom
