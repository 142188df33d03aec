#include "classroom/submissions/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/spellings.hpp"
#include "base/text.hpp"
#include "classroom/submissions/names.hpp"

namespace ferry::classroom {
namespace {

// Excel's plain "CSV" is in Windows-1252.
std::string table_text(const std::string& saved) {
  if (saved.starts_with("PK\3\4") || saved.starts_with("\xD0\xCF\x11\xE0"))
    throw base::input_error("it is a workbook. Save it as CSV.");
  const std::string text = base::plain_text(saved);
  const char* encoding = base::decoded(text, "UTF-8") ? "UTF-8" : "WINDOWS-1252";
  return base::replaced(base::decoded_with_gaps(text, encoding), "\u00A0", " ");
}

// The separator is the one that splits the headings into the most columns.
std::vector<csv_row> rows_from_headings(
    const std::string& text,
    const std::function<bool(std::span<const csv_row>)>& starts_with_headings) {
  constexpr std::size_t most_title_rows = 20;
  std::vector<csv_row> best;
  std::exception_ptr unreadable;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (separator != ',' && text.find(separator) == std::string::npos) continue;
    try {
      const std::vector<csv_row> all = parse_csv(text, separator);
      for (std::size_t index = 0; index < std::min(all.size(), most_title_rows); ++index) {
        const std::span rows = std::span(all).subspan(index);
        if (!starts_with_headings(rows)) continue;
        if (best.empty() || rows.front().cells.size() > best.front().cells.size())
          best.assign(rows.begin(), rows.end());
        break;
      }
    } catch (const base::input_error&) {
      unreadable = std::current_exception();
    }
  }
  if (unreadable && (best.empty() || best.front().cells.size() == 1))
    std::rethrow_exception(unreadable);
  return best;
}

}  // namespace

std::vector<csv_row> parse_csv(std::string_view text, char separator) {
  std::vector<csv_row> rows;
  int line = 1;
  csv_row row{line, {}};
  std::string cell;
  bool quoted = false;
  for (std::size_t index = 0; index <= text.size(); ++index) {
    if (index == text.size() && quoted)
      throw base::input_error(fmt::format("line {}: a quotation is never closed", row.line));
    const char letter = index < text.size() ? text[index] : '\n';
    if (letter == '\n') ++line;
    if (quoted && text.substr(index).starts_with("\"\"")) {
      cell += text[index++];
    } else if (letter == '"' && (quoted || base::trimmed(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (letter != separator && letter != '\n')) {
      cell += letter;
    } else {
      row.cells.emplace_back(base::trimmed(std::exchange(cell, {})));
      if (letter != '\n') continue;
      if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(row);
      row = {line, {}};
    }
  }
  return rows;
}

std::vector<csv_row> read_table(
    const fs::path& file,
    const std::function<bool(std::span<const csv_row>)>& starts_with_headings) {
  const std::string saved = base::read_file(file);
  try {
    std::vector<csv_row> rows = rows_from_headings(table_text(saved), starts_with_headings);
    std::erase_if(rows, [](const csv_row& row) { return row.cells.front() == "```"; });  // pasted
    for (csv_row& row : rows) {
      const std::size_t width = rows.front().cells.size();
      while (row.cells.size() > width && row.cells.back().empty()) row.cells.pop_back();
      if (row.cells.size() > width) {
        throw base::input_error(fmt::format(
            "line {} has more cells than there are headings; quote a text that holds a comma",
            row.line));
      }
      row.cells.resize(width);
    }
    return rows;
  } catch (const base::input_error& error) {
    throw base::input_error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::vector<std::size_t> columns_headed(const std::vector<std::string>& headings,
                                        const std::vector<std::string>& wanted) {
  std::multimap<std::string, std::size_t> by_heading;
  for (std::size_t index = 0; index < headings.size(); ++index)
    by_heading.emplace(squashed(headings[index]), index);
  std::vector<std::size_t> columns;
  for (const std::string& heading : wanted) {
    for (auto [next, end] = by_heading.equal_range(squashed(heading)); next != end; ++next)
      columns.push_back(next->second);
  }
  return columns;
}

std::optional<double> parse_number(std::string_view cell) {
  std::string digits = base::folded(std::string(cell));
  const std::size_t mark = digits.find_last_of(".,");
  if (mark != std::string::npos) {
    std::erase(digits, digits[mark] == '.' ? ',' : '.');
    std::ranges::replace(digits, ',', '.');
  }
  double value = 0;
  const char* end = digits.data() + digits.size();
  const std::from_chars_result read = std::from_chars(digits.data(), end, value);
  return read.ec == std::errc() && read.ptr == end && std::isfinite(value) ? std::optional(value)
                                                                           : std::nullopt;
}

bool labels_a_summary(const std::string& cell) {
  static const std::set<std::string> labels{
      "total",   "totals", "grandtotal", "subtotal", "sum",          "summe",         "gesamt",
      "average", "mean",   "median",     "count",    "classaverage", "overallaverage"};
  std::string label = squashed(cell.substr(0, cell.find_first_of(":(")));
  return labels.contains(label) || label.starts_with("totalstudents");
}

}  // namespace ferry::classroom
