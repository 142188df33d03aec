#include "report/terminal/timeline_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/quantities.hpp"
#include "base/text.hpp"

namespace ferry::report {
namespace {

constexpr std::size_t margin = 12;

// A sentence for when the host's row cannot name its calls.
std::string costliest_calls(const trace::timeline& timeline) {
  struct total {
    std::int64_t length_ns = 0;
    int calls = 0;
  };
  std::map<std::string, total> totals;
  for (const trace::lane& lane : timeline.lanes) {
    for (const trace::bar& each : lane.bars) {
      if (each.kind != trace::bar::type::call) continue;
      totals[each.label].length_ns += each.length();
      ++totals[each.label].calls;
    }
  }
  std::vector<std::pair<std::string, total>> ranked(totals.begin(), totals.end());
  std::ranges::stable_sort(ranked, {}, [](const auto& each) { return -each.second.length_ns; });
  ranked.resize(std::min<std::size_t>(ranked.size(), 3));
  std::vector<std::string> parts;
  parts.reserve(ranked.size());
  for (const auto& [name, sum] : ranked) {
    parts.push_back(fmt::format("{} in {}{}", base::ns_text(sum.length_ns), name,
                                sum.calls == 1 ? "" : " x" + base::count_text(sum.calls)));
  }
  return parts.empty() ? "" : fmt::format(" In all, the host spent {}.", fmt::join(parts, ", "));
}

class canvas {
 public:
  canvas(const trace::timeline& timeline, const style& style)
      : whole_(timeline),
        timeline_(trace::at_a_glance(timeline)),
        style_(style),
        columns_(std::max<std::size_t>(style.width, margin + 8) - margin) {}

  [[nodiscard]] std::string host_row() const {
    std::string cells(columns_, ' ');
    const std::vector<trace::bar> calls = bars_of(trace::bar::type::call);
    for (const trace::bar& call : calls) cells[first_cell(call)] = '|';
    for (const trace::bar& call : calls) {
      const auto first = static_cast<std::size_t>(std::lround(column(call.start)));
      const std::size_t size = static_cast<std::size_t>(std::lround(column(call.end))) - first;
      if (size < 3) continue;
      std::string name = trace::label_within(call, size - 2);
      name.resize(size - 2, '-');
      cells.replace(first, size, std::string("[").append(name).append("]"));
    }
    return row("host", style_.unicode ? base::replaced(cells, "-", "─") : cells,
               text_colour::faint);
  }

  [[nodiscard]] std::string gpu_row(const char* name, trace::bar::type kind,
                                    text_colour tone) const {
    const std::vector<trace::bar> bars = bars_of(kind);
    if (bars.empty()) return "";
    const std::vector<double> cover = coverage({bars.begin(), bars.end()});
    std::vector<trace::interval> pageable;
    std::ranges::copy_if(bars, std::back_inserter(pageable), &trace::bar::pageable);
    const std::vector<double> slow = coverage(pageable);
    std::vector<std::string_view> cells(columns_, " ");
    for (std::size_t index = 0; index < columns_; ++index) {
      if (cover[index] >= 0.5)
        cells[index] = slow[index] >= 0.5 ? style_.glyph("▒", ":") : style_.glyph("█", "#");
    }
    for (const trace::bar& each : bars) {
      // A notch parts work that ran back to back, and work too short to fill half a cell still
      // shows.
      const auto edge = static_cast<std::size_t>(std::lround(column(each.start)));
      if (column(each.length()) >= 3 && edge > 0 && cells[edge - 1] == "█") cells[edge - 1] = "▊";
      if (column(each.length()) < 1 && cells[first_cell(each)] == " ")
        cells[first_cell(each)] = style_.glyph("│", "|");
    }
    std::string joined;
    for (const std::string_view cell : cells) joined += cell;
    return row(name, joined, tone);
  }

  [[nodiscard]] std::string marks() const {
    if (timeline_.marks.empty()) return "";
    std::string cells;
    for (const double share : coverage(timeline_.marks)) cells += share >= 0.5 ? '^' : ' ';
    if (base::trimmed(cells).empty()) {
      for (const trace::interval& too_short : timeline_.marks) cells[first_cell(too_short)] = '^';
    }
    return row("pitfall", cells, text_colour::red);
  }

  [[nodiscard]] std::string axis() const {
    const std::string end = base::ns_text(timeline_.length_ns) +
                            (is_cut() ? " of " + base::ns_text(whole_.length_ns) : "");
    const std::size_t gap = columns_ - std::min(columns_, end.size() + 3);
    return row(
        "", std::string("0 ").append(repeated(style_.glyph("·", "."), gap)).append(" ").append(end),
        text_colour::faint);
  }

  [[nodiscard]] std::string key() const {
    std::string notes;
    if (!timeline_.marks.empty())
      notes += style_.paint(text_colour::red, "^") + " " + timeline_.pitfall + ".";
    for (const trace::bar::type kind : {trace::bar::type::upload, trace::bar::type::download}) {
      if (std::ranges::any_of(bars_of(kind), [&](const trace::bar& each) {
            return each.pageable && column(each.length()) >= 1;
          })) {
        notes.append(" ").append(style_.glyph("▒", ":")).append(" uses pageable memory.");
        break;
      }
    }
    if (column(timeline_.length_ns - timeline_.returned_ns) >= 1)
      notes += " Your function returned at " + base::ns_text(timeline_.returned_ns) + ".";
    if (is_cut() || most_calls_are_nameless()) notes += costliest_calls(whole_);
    return notes.empty() ? "" : style_.wrap(notes, std::string(margin, ' '));
  }

 private:
  [[nodiscard]] bool is_cut() const { return timeline_.length_ns < whole_.length_ns; }

  // By their time, where the calls fill a good part of the row.
  [[nodiscard]] bool most_calls_are_nameless() const {
    double named = 0;
    double nameless = 0;
    for (const trace::bar& call : bars_of(trace::bar::type::call)) {
      const double cells = column(call.length());
      const bool has_name =
          cells > 2 && !trace::label_within(call, static_cast<std::size_t>(cells) - 2).empty();
      (has_name ? named : nameless) += cells;
    }
    return nameless > named && nameless * 4 > static_cast<double>(columns_);
  }

  [[nodiscard]] double column(std::int64_t time_ns) const {
    return static_cast<double>(time_ns) / static_cast<double>(timeline_.length_ns) *
           static_cast<double>(columns_);
  }
  [[nodiscard]] std::size_t first_cell(const trace::interval& span) const {
    return std::min(static_cast<std::size_t>(column(span.start)), columns_ - 1);
  }

  [[nodiscard]] std::vector<trace::bar> bars_of(trace::bar::type kind) const {
    std::vector<trace::bar> found;
    for (const trace::lane& each : timeline_.lanes) {
      std::ranges::copy_if(each.bars, std::back_inserter(found),
                           [&](const trace::bar& one) { return one.kind == kind; });
    }
    return found;
  }

  // The share of each cell that `pieces` cover.
  [[nodiscard]] std::vector<double> coverage(const std::vector<trace::interval>& pieces) const {
    std::vector<double> shares(columns_);
    for (const trace::interval& piece : trace::merged(pieces)) {
      for (std::size_t index = first_cell(piece);
           index < columns_ && static_cast<double>(index) < column(piece.end); ++index) {
        const auto left = static_cast<double>(index);
        shares[index] +=
            std::min(column(piece.end), left + 1) - std::max(column(piece.start), left);
      }
    }
    return shares;
  }

  [[nodiscard]] std::string row(const char* name, std::string cells, text_colour tone) const {
    cells.erase(cells.find_last_not_of(' ') + 1);
    return padded(std::string("  ") + name, margin) + style_.paint(tone, cells) + "\n";
  }

  const trace::timeline& whole_;
  trace::timeline timeline_;  // what is drawn
  const style& style_;
  std::size_t columns_;
};

}  // namespace

std::string timeline_text(const trace::timeline& timeline, const style& style) {
  const canvas sheet(timeline, style);
  return sheet.host_row() + sheet.gpu_row("upload", trace::bar::type::upload, text_colour::blue) +
         sheet.gpu_row("kernel", trace::bar::type::kernel, text_colour::green) +
         sheet.gpu_row("download", trace::bar::type::download, text_colour::magenta) +
         sheet.gpu_row("other", trace::bar::type::other, text_colour::cyan) + sheet.marks() +
         sheet.axis() + sheet.key();
}

}  // namespace ferry::report
