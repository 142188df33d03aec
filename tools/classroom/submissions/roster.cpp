#include "classroom/submissions/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/spellings.hpp"
#include "base/text.hpp"
#include "classroom/submissions/names.hpp"

namespace ferry::classroom {
namespace {

// "Participant 123", in any language, gives "123".
std::string participant_number(const std::string& cell) {
  const std::size_t start = cell.find_first_of("0123456789");
  const bool fits = start != std::string::npos && start > 4 &&
                    cell.find_first_not_of("0123456789", start) == std::string::npos;
  return fits ? cell.substr(start) : "";
}

// The column of Moodle's worksheet in which most rows have one word and a number. A translated
// worksheet is known by that alone.
std::optional<std::size_t> participant_column(std::span<const csv_row> rows) {
  const std::vector<std::string>& headings = rows.front().cells;
  const std::vector<std::size_t> named = columns_headed(headings, {"identifier"});
  if (headings.size() < (named.empty() ? 7U : 3U)) return std::nullopt;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (named.empty() ? !participant_number(headings[column]).empty() : column != named.front())
      continue;
    std::map<std::string, std::size_t> rows_with_word;
    for (const csv_row& row : rows.subspan(1)) {
      const std::string cell = column < row.cells.size() ? row.cells[column] : "";
      const std::string number = participant_number(cell);
      const bool capitalized = std::islower(static_cast<unsigned char>(cell[0])) == 0;
      if (!number.empty() && (capitalized || !named.empty()))
        ++rows_with_word[cell.substr(0, cell.size() - number.size())];
    }
    for (const auto& [word, count] : rows_with_word) {
      const bool english = squashed(word) == "participant";
      if (english || (2 * count >= rows.size() - 1 && (column == 0 || !named.empty())))
        return column;
    }
  }
  return std::nullopt;
}

struct roster_columns {
  explicit roster_columns(const std::vector<std::string>& headings)
      : keys(columns_headed(
            headings,
            {"identifier", "id", "sid", "student id", "student number", "user id", "id number",
             "username", "login", "sis user id", "sis login id", "email", "email address",
             "canvas user id", "login id", "github", "github username", "gitlab username"})),
        emails(columns_headed(headings, {"email", "email address"})),
        names(columns_headed(headings,
                             {"first name", "given name", "last name", "surname", "family name"})),
        groups(columns_headed(headings, {"group", "group name", "team", "team name", "gruppe",
                                         "groupe", "grupo", "groep", "gruppo"})) {
    const std::vector<std::size_t> whole =
        columns_headed(headings, {"student", "name", "full name", "student name"});
    if (!whole.empty()) names = {whole.front()};
  }

  std::vector<std::size_t> keys;
  std::vector<std::size_t> emails;
  std::vector<std::size_t> names;
  std::vector<std::size_t> groups;
};

bool starts_with_headings(std::span<const csv_row> rows) {
  const roster_columns columns(rows.front().cells);
  const auto filled = std::ranges::count_if(rows.front().cells, std::not_fn(&std::string::empty));
  return !columns.keys.empty() || !columns.names.empty() ||
         (filled >= 7 && participant_column(rows));
}

roster_entry entry_in(const csv_row& row, const roster_columns& columns) {
  const auto cell = [&](std::size_t column) { return base::printable(row.cells[column]); };
  roster_entry entry{.cells = row.cells, .line = row.line};
  for (const std::size_t column : columns.keys) {
    if (!row.cells[column].empty()) entry.keys.push_back(cell(column));
  }
  for (const std::size_t column : columns.names) entry.name += " " + cell(column);
  entry.name = base::trimmed(entry.name);
  if (!columns.emails.empty()) entry.email = cell(columns.emails.front());
  if (!columns.groups.empty()) entry.group = cell(columns.groups.front());
  return entry;
}

// A label such as "Total", and otherwise only figures. A student called Sum has an id of their own.
bool is_summary(const roster_entry& entry) {
  const auto label = std::ranges::find_if_not(entry.cells, &std::string::empty);
  const bool has_id_and_name = !entry.keys.empty() && entry.name == *label;
  return label->starts_with('#')
             ? entry.name.empty() || entry.keys.empty()
             : labels_a_summary(*label) && !has_id_and_name &&
                   std::all_of(label + 1, entry.cells.end(),
                               [](const auto& cell) { return cell.empty() || parse_number(cell); });
}

roster_rows rows_under(const std::map<std::string, roster_rows>& index, const std::string& key) {
  const auto found = index.find(key);
  return found == index.end() ? roster_rows{} : found->second;
}

}  // namespace

roster::roster(const fs::path& file) {
  const std::vector<csv_row> rows = read_table(file, starts_with_headings);
  const auto refuse = [&](const std::string& complaint) {
    throw base::input_error(fmt::format("{}: {}", file.string(), complaint));
  };
  if (rows.empty())
    refuse("no row of headings was found. Head a column ID, Username, Email or Name");
  headings = rows.front().cells;
  roster_columns columns(headings);
  const std::optional<std::size_t> participants = participant_column(rows);
  if (participants) {
    from = source::moodle_worksheet;
    if (*participants == 0 && squashed(headings.front()) != "identifier") {  // translated
      if (columns.names.empty()) columns.names = {1};
      if (rows[1].cells[2].find('@') != std::string::npos) columns.emails = {2};
    }
  } else if (columns_headed(headings, {"id", "section"}).size() == 2 &&
             !columns_headed(headings, {"student", "sis login id"}).empty()) {
    from = source::canvas;
  }
  for (const csv_row& row : std::span(rows).subspan(1)) {
    if (row.cells == headings) continue;
    roster_entry entry = entry_in(row, columns);
    if (from == source::canvas && entry.keys.empty()) {
      if (squashed(entry.name) == "pointspossible") points_possible = row.cells;
      continue;
    }
    if (is_summary(entry) || (entry.keys.empty() && entry.name.empty())) continue;
    if (participants) {
      entry.keys.insert(entry.keys.begin(), participant_number(row.cells[*participants]));
      if (entry.keys.front().empty() && entry.name.empty() && entry.email.empty()) continue;
      if (entry.keys.front().empty())
        refuse(fmt::format("line {} is in Moodle's worksheet, and names no participant", row.line));
    }
    entry.id = entry.keys.empty() ? entry.name : entry.keys.front();
    if (from == source::canvas)
      entry.id = base::comparable_id(entry.id);  // as Canvas takes it back
    if (entry.id.find("E+") != std::string::npos) {
      refuse(fmt::format(
          "line {}: a spreadsheet has rounded the id to {}; export it again, or format that column "
          "as text",
          row.line, entry.id));
    }
    if (const roster_rows twins = rows_under(by_id_, base::comparable_id(entry.id));
        !twins.empty()) {
      if (!entry.keys.empty() && entries[twins.front()].name == entry.name)
        continue;  // in two sections
      refuse(fmt::format("line {}: \"{}\" is there twice; give each student an ID of their own",
                         row.line, entry.id));
    }
    add(std::move(entry));
  }
  if (entries.empty()) refuse("it lists no student");
}

void roster::add(roster_entry entry) {
  const std::size_t row = entries.size();
  by_id_[base::comparable_id(entry.id)].push_back(row);
  std::set<std::string> distinct{base::comparable_id(entry.id)};
  for (const std::string& key : entry.keys) distinct.insert(base::comparable_id(key));
  if (!entry.email.empty()) {
    distinct.insert(base::lower_case(entry.email));
    distinct.insert(base::lower_case(entry.email.substr(0, entry.email.find('@'))));
  }
  for (const std::string& key : distinct) by_key_[key].push_back(row);
  if (!entry.name.empty()) by_name_[base::spoken(entry.name)].push_back(row);
  for (const std::string& spelling : canvas_spellings(entry.name))
    by_canvas_name_[spelling].push_back(row);
  if (!squashed(entry.group).empty()) by_group_[squashed(entry.group)].push_back(row);
  entries.push_back(std::move(entry));
}

void roster::add_groups(const fs::path& file) {
  const roster groups(file);
  if (groups.by_group_.empty())
    throw base::input_error(file.string() + ": it names no group. Head a column Group.");
  for (const roster_entry& member : groups.entries) {
    if (member.group.empty()) continue;
    roster_rows rows;
    for (const std::string& key : member.keys) {
      if (rows.size() == 1) break;
      rows = with_id(key);
      std::erase_if(rows, [&](std::size_t row) {
        return !member.name.empty() && !names_agree(member.name, entries[row].name);
      });
    }
    if (rows.size() != 1) rows = with_name(member.name);
    if (rows.size() != 1) {
      throw base::input_error(fmt::format("{}: line {}: \"{}\" is not one student of the roster",
                                          file.string(), member.line, member.id));
    }
    entries[rows.front()].group = member.group;
  }
  by_group_.clear();
  for (std::size_t row = 0; row < entries.size(); ++row) {
    if (!entries[row].group.empty()) by_group_[squashed(entries[row].group)].push_back(row);
  }
}

roster_rows roster::with_id(const std::string& id) const {
  const roster_rows rows = rows_under(by_id_, base::comparable_id(id));
  return rows.empty() ? rows_under(by_key_, base::comparable_id(id)) : rows;
}

roster_rows roster::with_name(const std::string& name) const {
  return rows_under(by_name_, base::spoken(name));
}

roster_rows roster::with_canvas_name(const std::string& name) const {
  return rows_under(by_canvas_name_, squashed(name));
}

roster_rows roster::in_group(const std::string& group) const {
  return rows_under(by_group_, squashed(group));
}

}  // namespace ferry::classroom
