#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/quantities.hpp"
#include "classroom/teaching/slide_parts.hpp"
#include "report/html/markup.hpp"

namespace ferry::classroom {
namespace {

// These agree with slide_timeline.svg.in.
constexpr double plot_width = 664;
constexpr double letter_width = 12;
constexpr int most_plot_height = 290;
constexpr int below_plot = 70;  // for the axis and the legend

// The labels of the different kernels, in the order of their first bars.
std::vector<std::string> kernels_in(const trace::timeline& timeline) {
  std::vector<std::string> kernels;
  for (const trace::lane& lane : timeline.lanes) {
    for (const trace::bar& each : lane.bars) {
      if (each.kind == trace::bar::type::kernel && std::ranges::count(kernels, each.label) == 0)
        kernels.push_back(each.label);
    }
  }
  return kernels;
}

// Where a name does not fit, the legend's sign stands for it. Kernels that differ are numbered.
std::string bar_label(const trace::bar& each, double width,
                      const std::vector<std::string>& kernels) {
  constexpr std::array signs{"", "↑", "↓", "K", ""};
  std::string name = trace::label_within(each, static_cast<std::size_t>(width / letter_width));
  if (!name.empty() || width < 1.5 * letter_width) return name;
  const auto kernel = std::ranges::find(kernels, each.label);
  if (kernels.size() < 2 || kernel == kernels.end())
    return signs.at(static_cast<std::size_t>(each.kind));
  return fmt::format("{}{}", width >= 2 * letter_width ? "K" : "", kernel - kernels.begin() + 1);
}

std::string draw_bar(const trace::bar& each, const std::vector<std::string>& kernels,
                     double pixels_per_ns, int top, int height) {
  constexpr std::array kinds{"call", "upload", "download", "kernel", "other"};
  const auto kind = static_cast<std::size_t>(each.kind);
  const double left = static_cast<double>(each.start) * pixels_per_ns;
  const double width = std::max(static_cast<double>(each.length()) * pixels_per_ns, 1.0);
  const std::string box =
      fmt::format(R"(x="{:.1f}" y="{}" width="{:.1f}" height="{}")", left, top, width, height);
  const std::string label = bar_label(each, width, kernels);
  return fmt::format(
      R"(<g class="{}{}"><rect class="body" {}/>{}{}</g>)"
      "\n",
      kinds.at(kind), width < 4 ? " tiny" : "", box,
      each.pageable ? fmt::format(R"(<rect class="hatched" {}/>)", box) : "",
      label.empty() ? ""
                    : fmt::format(R"(<text class="label" x="{:.1f}" y="{}">{}</text>)",
                                  left + width / 2, top + height / 2 + 7, report::escaped(label)));
}

}  // namespace

std::string slide_timeline(const trace::timeline& timeline, const fs::path& assets) {
  const trace::timeline shown = trace::at_a_glance(timeline);
  const double pixels_per_ns = plot_width / static_cast<double>(shown.length_ns);
  const int lanes = std::max(static_cast<int>(shown.lanes.size()), 1);
  const int lane_height = std::clamp(most_plot_height / lanes, 30, 90);
  const int bottom = lanes * lane_height;
  std::string plot;
  for (const trace::interval& mark : shown.marks) {
    plot += fmt::format(R"(<rect class="mark" x="{:.1f}" y="1" width="{:.1f}" height="{}"/>)",
                        static_cast<double>(mark.start) * pixels_per_ns,
                        static_cast<double>(mark.length()) * pixels_per_ns, bottom - 1);
  }
  const std::vector<std::string> kernels = kernels_in(shown);
  int top = 0;
  for (const trace::lane& lane : shown.lanes) {
    plot += fmt::format(R"(<text x="-104" y="{}">{}</text>)", top + lane_height / 2 + 7,
                        report::escaped(lane.name));
    for (const trace::bar& each : lane.bars)
      plot += draw_bar(each, kernels, pixels_per_ns, top + lane_height / 8, lane_height * 3 / 4);
    top += lane_height;
  }
  const std::string end = base::ns_text(shown.length_ns);
  return report::filled(
      base::read_file(assets / "slide_timeline.svg.in"),
      {{"style", base::read_file(assets / "timeline.css")},
       {"plot", plot},
       {"end", shown.length_ns == timeline.length_ns
                   ? end
                   : fmt::format("the first {} of {}", end, base::ns_text(timeline.length_ns))},
       {"plot_height", std::to_string(bottom)},
       {"height", std::to_string(bottom + below_plot)}});
}

}  // namespace ferry::classroom
