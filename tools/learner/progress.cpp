#include "learner/progress.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace ferry::learner {
namespace {

using nlohmann::json;

constexpr int progress_format = 1;

}  // namespace

std::string to_stored(const progress& progress) {
  json lessons = json::object();
  for (const auto& [name, each] : progress.lessons) {
    lessons[name] = {{"passed", each.passed},
                     {"passed_on", each.passed_on},
                     {"untraced", each.untraced},
                     {"hints_seen", each.hints_seen},
                     {"prediction", each.prediction ? json(*each.prediction) : json()}};
    if (!each.not_fully_checked.empty())
      lessons[name]["not_fully_checked"] = each.not_fully_checked;
    if (!each.best.empty()) lessons[name]["best"] = each.best;
    if (each.failed_checks > 0) lessons[name]["failed_checks"] = each.failed_checks;
    if (each.fault_named) lessons[name]["fault_named"] = true;
  }
  json stored{{"format", progress_format}, {"current", progress.current}, {"lessons", lessons}};
  if (!progress.drill.empty()) stored["drill"] = progress.drill;
  return stored.dump(2) + "\n";
}

std::optional<progress> read_progress(std::string_view text, const std::string& file) try {
  const json stored = json::parse(base::plain_text(text));
  const int format = stored.at("format");
  if (format > progress_format) {
    throw base::input_error(
        file + " was written by a later Ferry (format " + std::to_string(format) +
        "), and was left as it is. Update Ferry, or name another folder with --work.");
  }
  if (format != progress_format || !stored.at("lessons").is_object()) return std::nullopt;
  progress progress{stored.at("current"), {}, stored.value("drill", "")};
  for (const auto& [name, each] : stored.at("lessons").items()) {
    const json& prediction = each.at("prediction");
    progress.lessons[name] = {
        each.at("passed"),
        each.at("passed_on"),
        each.at("untraced"),
        each.at("hints_seen"),
        prediction.is_null() ? std::nullopt : std::optional(prediction.get<std::size_t>()),
        each.value("not_fully_checked", ""),
        each.value("best", std::map<std::string, double>{}),
        each.value("failed_checks", std::size_t{0}),
        each.value("fault_named", false)};
  }
  return progress;
} catch (const json::exception&) {
  return std::nullopt;
}

}  // namespace ferry::learner
