#include "classroom/submissions/assignment.hpp"

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "classroom/submissions/names.hpp"
#include "course/drills/drill_store.hpp"
#include "course/yaml_map.hpp"

namespace ferry::classroom {
namespace {

assigned_lesson at_usual_points(const course::lesson& lesson) {
  assigned_lesson assigned{&lesson, {}};
  for (const course::check& each : lesson.checks) assigned.points[each.id] = each.points;
  return assigned;
}

// Returns false if the lesson is there already.
bool add_once(assignment& to, const assigned_lesson& next) {
  if (std::ranges::count(to.lessons, next.lesson, &assigned_lesson::lesson) > 0) return false;
  to.lessons.push_back(next);
  return true;
}

assigned_lesson read_assigned(const course::course& lessons, const course::yaml_map& item) {
  item.allow({"lesson", "points"});
  assigned_lesson assigned = at_usual_points(
      item.read("lesson", [&](const std::string& name) { return std::cref(lessons.find(name)); }));
  if (!item.has("points")) return assigned;
  if (item.is_plain("points")) {
    const double scale = item.number("points", 0, 10'000) / std::max(assigned.max_score(), 1e-9);
    for (auto& [id, worth] : assigned.points) worth *= scale;
    return assigned;
  }
  const course::yaml_map points = item.map("points");
  points.allow(assigned.lesson->check_ids());
  for (const std::string& id : points.keys()) assigned.points[id] = points.number(id, 0, 10'000);
  return assigned;
}

void read_lessons(const course::course& lessons, const course::yaml_map& top, assignment& into) {
  if (!top.is_plain("lessons")) {
    for (const course::yaml_map& item : top.maps("lessons")) {
      if (!add_once(into, read_assigned(lessons, item))) item.refuse("lesson", "is set twice");
    }
    return;
  }
  for (const std::string& name : top.texts("lessons")) {
    if (base::lower_case(name) == "drill")
      top.refuse("lessons", "cannot set a drill. Add a line such as `drill: {secret: TEXT}`");
    try {
      for (const assigned_lesson& each : assignment_of(lessons, name).lessons) add_once(into, each);
    } catch (const base::input_error& error) {
      top.refuse("lessons", std::string("is wrong: ") + error.what());
    }
  }
}

std::vector<hand_marked_part> read_hand_marked_parts(const course::yaml_map& top) {
  std::vector<hand_marked_part> parts;
  std::set<std::string> headings{"id", "name"};  // of marks.csv
  for (const course::yaml_map& item : top.maps("by_hand")) {
    item.allow({"part", "points"});
    parts.push_back({item.text("part"), item.number("points", 0, 10'000)});
    if (!headings.insert(squashed(parts.back().name)).second)
      item.refuse("part", "needs a name of its own");
  }
  return parts;
}

constexpr const char* lesson_list_form = "A list looks like 1,3-5. Leave it out for all lessons.";

}  // namespace

double assigned_lesson::max_score() const {
  double sum = 0;
  for (const auto& [id, worth] : points) sum += worth;
  return rounded_points(sum);
}

double assignment::max_score() const {
  double sum = 0;
  for (const assigned_lesson& each : lessons) {
    for (const auto& [id, worth] : each.points) sum += worth;
  }
  for (const hand_marked_part& each : by_hand) sum += each.points;
  return rounded_points(sum);
}

std::vector<std::string> lesson_list_items(const std::string& list) {
  const std::string plain = base::replaced(base::replaced(list, "–", "-"), " - ", "-");
  std::vector<std::string> items;
  for (const std::string_view item : base::split(plain, ',')) {
    if (!base::trimmed(item).empty()) items.emplace_back(base::trimmed(item));
  }
  return items;
}

assignment assignment_of(const course::course& lessons, const std::string& list) {
  assignment assignment;
  if (list.empty()) {
    for (const course::lesson& each : lessons.lessons()) {
      // A class that began before a lesson was added was never set it.
      if (each.added_in_edition <= each.rules) add_once(assignment, at_usual_points(each));
    }
    return assignment;
  }
  const auto lesson_named = [&](const std::string& name) {
    try {
      return &lessons.find(name);
    } catch (const base::input_error& error) {
      throw base::input_error(fmt::format("{} {}", error.what(), lesson_list_form));
    }
  };
  for (const std::string& name : lesson_list_items(list)) {
    const std::size_t dash = name.find_first_not_of("0123456789-") == std::string::npos
                                 ? name.find('-')
                                 : std::string::npos;
    const course::lesson* first = lesson_named(name.substr(0, dash));
    const course::lesson* last =
        dash == std::string::npos ? first : lesson_named(name.substr(dash + 1));
    if (last < first) throw base::input_error("the lessons " + name + " run backwards");
    for (const course::lesson* each = first; each <= last; ++each)
      add_once(assignment, at_usual_points(*each));
  }
  if (assignment.lessons.empty())
    throw base::input_error(fmt::format("\"{}\" names no lesson. {}", list, lesson_list_form));
  return assignment;
}

assignment load_assignment(const course::course& lessons, const fs::path& ferry,
                           const fs::path& file) {
  const course::yaml_map top = course::yaml_map::load(file);
  top.allow({"format", "title", "column", "due", "time_zone", "late", "extensions", "lessons",
             "drill", "by_hand"});
  if (top.has("format") && top.text("format") != "1") top.refuse("format", "needs a later Ferry");
  assignment assignment;
  if (top.has("title")) assignment.title = top.text("title");
  if (top.has("column")) assignment.column = top.text("column");
  if (top.has("lessons") || !top.has("drill")) read_lessons(lessons, top, assignment);
  if (top.has("drill")) {
    if (top.is_plain("drill")) top.refuse("drill", "needs a secret, as in `drill: {secret: TEXT}`");
    const course::yaml_map setting = top.map("drill");
    assignment.drill.emplace(setting, file.parent_path(), lessons, ferry);
    const double points = setting.has("points") ? setting.number("points", 0.01, 10'000) : 10;
    assignment.lessons.push_back({&course::any_drill(), {{"drill", points}}});
  }
  if (assignment.max_score() == 0) top.refuse("lessons", "are worth no points");
  if (top.has("by_hand")) assignment.by_hand = read_hand_marked_parts(top);
  assignment.late = read_late_policy(top, assignment.max_score());
  return assignment;
}

assignment as_hosted(assignment whole) {
  if (whole.drill) {
    throw base::input_error(
        "this assignment sets a drill, which Ferry grades only with the whole class. "
        "Download the submissions, and give them to `ferry grade`.");
  }
  whole.late = {};
  whole.by_hand.clear();
  return whole;
}

}  // namespace ferry::classroom
