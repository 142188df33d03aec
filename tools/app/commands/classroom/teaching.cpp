#include <fmt/format.h>

#include "app/commands.hpp"
#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classroom/submissions/assignment.hpp"
#include "classroom/teaching/authoring.hpp"
#include "classroom/teaching/handout.hpp"
#include "classroom/teaching/slides.hpp"
#include "report/terminal/verdict_text.hpp"

namespace ferry::app {
namespace {

std::vector<const course::lesson*> listed_lessons(const command_context& context,
                                                  const std::string& list) {
  if (list.empty()) return context.lessons.in_order();
  std::vector<const course::lesson*> chosen;
  for (const classroom::assigned_lesson& each :
       classroom::assignment_of(context.lessons, list).lessons)
    chosen.push_back(each.lesson);
  // Lessons named one by one are the instructor's own agenda. A range says nothing of the order.
  if (chosen.size() <= classroom::lesson_list_items(list).size()) return chosen;
  std::vector<const course::lesson*> ordered = context.lessons.in_order();
  std::erase_if(ordered, [&](const auto* each) { return std::ranges::count(chosen, each) == 0; });
  return ordered;
}

classroom::demonstration as_recorded(const course::course& lessons, const course::lesson& lesson) {
  classroom::demonstration shown{
      &lesson, judge::evaluate_recorded(lessons, lesson, lessons.starter(lesson).text).verdict, {}};
  if (shown.starter.basis == "none")
    throw base::input_error(lesson.name + " has no recording: run `ferry record` on a GPU");
  if (lessons.has_solution(lesson))
    shown.solution =
        judge::evaluate_recorded(lessons, lesson, lessons.solution(lesson).text).verdict;
  return shown;
}

classroom::demonstration as_measured(command_context& context, const course::lesson& lesson) {
  runner::executor& executor = context.executor();
  const auto measured = [&](const course::shipped_answer& answer) {
    return judge::evaluate(executor, lesson, answer, context.evaluation_options(), {}).verdict;
  };
  command_context::reporting(lesson.name).announce("measuring the starter and the solution");
  return {&lesson, measured(context.lessons.starter(lesson)),
          measured(context.lessons.solution(lesson))};
}

// Why the lesson's effect does not show, or "".
std::string why_hidden(const course::course& lessons, const classroom::demonstration& shown) {
  const course::lesson& lesson = *shown.lesson;
  if (const std::string unmet = judge::unmet_expectation(lessons.solution(lesson), shown.solution);
      !unmet.empty())
    return "The solution: " + unmet;
  if (const std::string unmet = judge::unmet_expectation(lessons.starter(lesson), shown.starter);
      !unmet.empty())
    return "The starter: " + unmet;
  for (const std::string& id : lesson.starter_fails) {
    const judge::check_result& result = *shown.starter.find(id);
    if (result.status == judge::check_status::not_applicable)
      return fmt::format("{} does not apply: {}.", id, result.message);
  }
  return "";
}

void present_slides(command_context& context, std::span<const classroom::demonstration> shown,
                    const fs::path& folder) {
  classroom::write_slides(context.lessons, shown, folder, context.assets());
  command_context::print(
      fmt::format("Open {}\n", base::printable((folder / "index.html").string())));
}

}  // namespace

int slides_command(command_context& context, const slides_options& options) {
  std::vector<classroom::demonstration> shown;
  for (const course::lesson* lesson : listed_lessons(context, options.lessons))
    shown.push_back(as_recorded(context.lessons, *lesson));
  present_slides(context, shown, options.folder);
  return exit_done;
}

int preflight_command(command_context& context, const preflight_options& options) {
  const std::vector<const course::lesson*> chosen = listed_lessons(context, options.lessons);
  if (!options.slides.empty()) classroom::check_slides_folder(options.slides);
  std::vector<base::answer_file> sources;
  for (const course::lesson* lesson : chosen)
    sources.insert(sources.end(),
                   {context.lessons.starter(*lesson), context.lessons.solution(*lesson)});
  if (!context.common.recorded) {
    runner::executor& executor = context.executor();
    if (const std::optional<base::obstacle> obstacle =
            runner::obstacle_to_measuring(executor.description()))
      throw base::machine_error(
          fmt::format("nothing can be measured: {}. {}", obstacle->problem, obstacle->cure));
    command_context::reporting("ferry").announce(
        fmt::format("compiling {} answers", sources.size()));
    base::in_parallel(sources.size(), [&](std::size_t each) { executor.build(sources[each], {}); });
  }

  std::vector<classroom::demonstration> shown;
  std::size_t showing = 0;
  for (const course::lesson* lesson : chosen) {
    classroom::demonstration runs = context.common.recorded ? as_recorded(context.lessons, *lesson)
                                                            : as_measured(context, *lesson);
    const std::string hidden = why_hidden(context.lessons, runs);
    showing += hidden.empty() ? 1 : 0;
    command_context::print(
        context.style.spread(
            context.style.paint(
                hidden.empty() ? report::text_colour::green : report::text_colour::red,
                base::printable(lesson->heading()) +
                    (hidden.empty() ? ": shows" : ": does not show")),
            runs.solution.origin()) +
        (hidden.empty() ? report::before_and_after(runs.starter, runs.solution, context.style)
                        : context.style.wrap(base::printable(hidden))) +
        "\n");
    // A slide should show the effect, and says where its figures are from.
    if (!options.slides.empty())
      shown.push_back(hidden.empty() ? std::move(runs) : as_recorded(context.lessons, *lesson));
  }
  command_context::print(
      fmt::format("{} of {} lessons show their effect.\n", showing, chosen.size()));
  if (!options.slides.empty()) present_slides(context, shown, options.slides);
  return showing == chosen.size() ? exit_done : exit_failed;
}

int handout_command(command_context& context, const handout_options& options) {
  const classroom::assignment assignment =
      classroom::choose_assignment(context.lessons, context.locations.ferry,
                                   options.assignment.file, options.assignment.lessons);
  std::optional<classroom::roster> roster;
  if (!options.roster.empty()) roster.emplace(options.roster);
  if (assignment.drill && assignment.drill->handout_roster() != nullptr) {
    if (roster) throw base::input_error("the assignment names the roster, so leave --roster out");
    roster = *assignment.drill->handout_roster();
  }
  classroom::write_handout({.locations = context.locations,
                            .lessons = context.lessons,
                            .assigned = assignment,
                            .folder = options.folder,
                            .assets = context.assets(),
                            .with_hints = !options.no_hints,
                            .with_points = !options.assignment.file.empty(),
                            .for_git = options.git,
                            .address = options.address,
                            .roster = roster ? &*roster : nullptr});
  command_context::print(fmt::format(
      "{} holds {} of the lessons, and no solution. A student runs ./ferry there.\n",
      base::printable(options.folder), course::course(options.folder).lessons().size()));
  if (roster && assignment.drill) {
    command_context::print(
        fmt::format("It has a drill for each student in the roster, {} in all. Each gets theirs "
                    "with ./ferry drill --student ID.\n",
                    roster->entries.size()));
    if (assignment.drill->has_short_secret())
      context.notify(
          "the drill's secret has fewer than 16 characters, so a student could guess it");
  }
  if (options.git)
    command_context::print("Commit all of it, and let each student copy that repository.\n");
  return exit_done;
}

int new_command(const common_options& common, const new_options& options) {
  const runner::locations locations = locations_for(common);
  const std::string name = classroom::start_lesson(locations, options.name);
  command_context::print(
      fmt::format("Wrote lessons/{0} and solutions/{0}, in {1}.\nNext: `{2}{3} review {0}` says "
                  "what they still lack.\n",
                  name, base::printable(locations.course.string()), own_name(),
                  common.course.empty() ? "" : " --course " + base::shell_quoted(common.course)));
  return exit_done;
}

int review_command(command_context& context, const review_options& options) {
  bool complete = true;
  for (const course::lesson* lesson : context.lessons_named(options.lessons)) {
    command_context::reporting(lesson->name).announce("compiling its answers");
    const std::vector<std::string> missing =
        classroom::what_is_missing(context.lessons, *lesson, context.executor(), context.assets());
    command_context::print(base::printable(lesson->heading()) +
                           (missing.empty() ? ": nothing is missing\n" : ":\n"));
    for (const std::string& each : missing)
      command_context::print(context.style.wrap(base::printable(each), "  - "));
    complete &= missing.empty();
  }
  return complete ? exit_done : exit_failed;
}

}  // namespace ferry::app
