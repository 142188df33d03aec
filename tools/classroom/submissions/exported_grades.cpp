#include "classroom/submissions/exported_grades.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/spellings.hpp"
#include "base/text.hpp"
#include "classroom/submissions/names.hpp"

namespace ferry::classroom {
namespace {

std::optional<std::size_t> column_headed(const std::vector<std::string>& headings,
                                         const std::vector<std::string>& wanted) {
  const std::vector<std::size_t> columns = columns_headed(headings, wanted);
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

// Canvas heads an assignment "Title (id)", and Moodle's gradebook "Assignment: Title (Real)".
std::optional<std::size_t> assignment_column(const std::vector<std::string>& headings,
                                             const std::string& title) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> loose;
  for (std::size_t index = 0; index < headings.size(); ++index) {
    const std::string& heading = headings[index];
    const std::string bare =
        heading.substr(0, heading.rfind(heading.ends_with("\uFF09") ? "\uFF08" : "("));
    if (heading.ends_with("(Percentage)") || heading.ends_with("(Letter)") ||
        heading.ends_with("(Feedback)"))
      continue;
    if (heading == title || base::trimmed(bare) == title) exact.push_back(index);
    for (const std::string& spelling : {heading, bare, bare.substr(bare.find(':') + 1)}) {
      if (base::spoken(spelling) != base::spoken(title)) continue;
      loose.push_back(index);
      break;
    }
  }
  const std::vector<std::size_t>& columns = exact.empty() ? loose : exact;
  if (columns.size() > 1) {
    throw base::input_error(fmt::format(
        R"(the roster has both "{}" and "{}". Give one as `column` in the assignment file.)",
        headings[columns[0]], headings[columns[1]]));
  }
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

// Such as "Submitted for grading - 2 days 3 hours late - Extension granted until: ...".
void read_status(const std::string& status, exported_row& row) {
  const std::string lower = base::lower_case(status);
  row.submitted = lower.starts_with("submitted");
  if (const std::size_t late = lower.find(" late"); late != std::string::npos) {
    row.late = true;
    const std::size_t start = std::min(lower.find_first_of("0123456789"), late);
    row.delay = parse_duration(lower.substr(start, late - start));
  }
  constexpr std::string_view granted = "extension granted until";
  if (const std::size_t start = lower.find(granted); start != std::string::npos) {
    const std::string rest = status.substr(start + granted.size());
    row.extended_until = base::trimmed(base::replaced(rest.substr(0, rest.find(" - ")), ": ", " "));
  }
}

// A translated status cannot be read, but only an extension puts a year into it.
bool mentions_a_year(const std::string& text) {
  for (std::size_t start = text.find(" 20"); start != text.npos;
       start = text.find(" 20", start + 1)) {
    if (std::min(text.find_first_not_of("0123456789", start + 1), text.size()) == start + 5)
      return true;
  }
  return false;
}

}  // namespace

bool exported_row::is_excused() const {
  const std::string word = squashed(grade);
  return word == "ex" || word == "excused" || word == "na";
}

exported_grades::exported_grades(const roster* roster, const assignment& assignment) {
  if (roster == nullptr) return;
  if (roster->from == roster::source::moodle_worksheet) {
    find_worksheet_columns(roster->headings, assignment.column);
    return;
  }
  grade_column = assignment_column(
      roster->headings, assignment.column.empty() ? assignment.title : assignment.column);
  if (grade_column && !roster->points_possible.empty())
    points_possible = roster->points_possible[*grade_column];
}

void exported_grades::find_worksheet_columns(const std::vector<std::string>& headings,
                                             const std::string& column) {
  grade_column = column_headed(headings, {column.empty() ? "grade" : column, "grade"});
  maximum_column_ = column_headed(headings, {"maximum grade"});
  status_column_ = column_headed(headings, {"status"});
  changeable_column_ = column_headed(headings, {"grade can be changed"});
  submission_time_column_ = column_headed(headings, {"last modified (submission)"});
  grade_time_column = column_headed(headings, {"last modified (grade)"});
  comment_column = column_headed(headings, {"feedback comments"});
  translated_ = grade_column && squashed(headings[*grade_column]) != "grade";
  if (!translated_) return;
  // In any language the maximum follows the grade, and the comments follow the grade's time.
  if (*grade_column + 1 < headings.size()) maximum_column_ = *grade_column + 1;
  for (std::size_t index = *grade_column + 2; index < headings.size(); ++index) {
    if (headings[index].ends_with(')') || headings[index].ends_with("\uFF09"))
      grade_time_column = index;
  }
  if (grade_time_column && *grade_time_column + 2 == headings.size())
    comment_column = *grade_time_column + 1;
}

exported_row exported_grades::row_of(const roster_entry* entry) const {
  if (entry == nullptr) return {};
  const auto cell = [&](const std::optional<std::size_t>& column) {
    return !column || entry->cells[*column] == "-" || entry->cells[*column] == "'-"
               ? ""
               : entry->cells[*column];
  };
  exported_row row{.grade = cell(grade_column),
                   .maximum = maximum_column_ ? cell(maximum_column_) : points_possible,
                   .comment = cell(comment_column),
                   .grade_time = cell(grade_time_column),
                   .submission_time = cell(submission_time_column_),
                   .locked = squashed(cell(changeable_column_)) == "no"};
  read_status(cell(status_column_), row);
  for (std::size_t index = 2; translated_ && index < *grade_column; ++index) {
    if (entry->cells[index] != entry->group && mentions_a_year(entry->cells[index]))
      row.extended_until = fmt::format("the time in \"{}\"", entry->cells[index]);
  }
  return row;
}

}  // namespace ferry::classroom
