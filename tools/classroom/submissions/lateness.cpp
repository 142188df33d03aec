#include "classroom/submissions/lateness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/spellings.hpp"
#include "base/text.hpp"
#include "classroom/submissions/commit_times.hpp"

namespace ferry::classroom {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;

// What the teacher has said about one student.
struct teachers_word {
  const extension* granted = nullptr;
  const correction* corrected = nullptr;
};

struct timing {
  std::optional<seconds> delay{};  // after the student's own due time; negative if before it
  bool flagged = false;            // as late by the system, with no time
  std::string problem{};           // why a time that should be known is not
};

std::optional<timestamp> due_time(const late_policy& policy, const extension* granted,
                                  const exported_row& exported) {
  if (granted != nullptr && granted->due) return granted->due;
  if (granted != nullptr)
    return policy.due ? std::optional(*policy.due + granted->extra) : policy.due;
  return exported.extended_until.empty() ? policy.due
                                         : parse_timestamp(exported.extended_until, policy.zone);
}

commit_time commit_time_of(const student& student, timestamp due) {
  std::vector<const downloaded_file*> answers;
  fs::path folder;
  for (const student_answer& each : student.answers) {
    if (each.file == nullptr || each.file->on_disk.empty() || each.is_starter ||
        !each.file->path.starts_with(student.work->folder))
      continue;
    answers.push_back(each.file);
    // Up from the file, by as many folders as lie between it and the student's.
    const std::string below = each.file->path.substr(student.work->folder.size());
    const bool in_notebook = each.file->on_disk.extension() != fs::path(below).extension();
    folder = each.file->on_disk;
    for (auto level = std::ranges::count(below, '/') + (in_notebook ? 0 : 1); level > 0; --level)
      folder = folder.parent_path();
  }
  return last_commit_of(folder, answers, due);
}

timing timing_of(const student& student, const teachers_word& word, const late_policy& policy,
                 const enrolment& members) {
  const exported_row exported = members.exported.row_of(student.enrolled);
  const std::optional<timestamp> due = due_time(policy, word.granted, exported);
  const auto after_due = [&](const std::string& written) {
    const std::optional<timestamp> time = parse_timestamp(written, policy.zone);
    return time && due ? std::optional(*time - *due) : std::nullopt;
  };
  if (word.corrected != nullptr && word.corrected->kind == correction::type::late)
    return {word.corrected->delay};
  if (word.corrected != nullptr) {
    if (!due) word.corrected->refuse("the assignment file has no `due` to compare this time with");
    return {after_due(word.corrected->value)};
  }
  // Moodle's own figure needs no time zone, and allows for an extension that Moodle knows of.
  if (exported.delay && word.granted == nullptr) return {exported.delay};
  if (exported.delay && !word.granted->due && exported.extended_until.empty())
    return {*exported.delay - word.granted->extra};
  if (const auto delay = after_due(exported.submission_time)) return {delay};
  if (exported.delay && policy.due && exported.extended_until.empty())
    return {*policy.due + *exported.delay - *due};
  if (student.work == nullptr) return {};
  if (const auto delay = after_due(student.work->time)) return {delay};
  if (members.kind == layout::plain && due) {
    const commit_time commit = commit_time_of(student, *due);
    if (!commit.problem.empty())
      return {.problem = "their repository gives no time: " + commit.problem};
    if (commit.time && commit.shallow && *commit.time > *due + policy.grace)
      return {.flagged = true,
              .problem = "their repository is a shallow clone, with a late commit"};
    if (commit.time) return {*commit.time - *due};
  }
  return {.flagged = exported.late || student.work->marked_late};
}

bool has_time_left(const late_policy& policy, const extension* granted,
                   const exported_row& exported) {
  const std::optional<timestamp> due = due_time(policy, granted, exported);
  return !due ||
         std::chrono::floor<seconds>(std::chrono::system_clock::now()) <= *due + policy.grace;
}

std::string exemption_of(const student& student, const exported_row& exported) {
  if (exported.is_excused() && (student.replaceable_grades.empty() || !student.handed_in))
    return fmt::format("The gradebook has {} for this assignment.", exported.grade);
  return exported.locked ? "The grade is locked in the gradebook, and stays as it is there." : "";
}

// Holds back a zero or a penalty that an extension may still prevent.
void await_extension(student& student, const teachers_word& word, const late_policy& policy,
                     const exported_row& exported, const std::vector<const extension*>& unowned) {
  if (word.corrected != nullptr || !student.exemption.empty()) return;
  const auto would_help = [&](const extension* each) {
    return student.handed_in ? student.late && policy.penalty
                             : has_time_left(policy, each, exported);
  };
  if (!student.handed_in && !student.extension.empty() &&
      has_time_left(policy, word.granted, exported)) {
    student.withheld =
        fmt::format("Nothing is handed in yet, and there is an extension {}.", student.extension);
  } else if (word.granted == nullptr && std::ranges::any_of(unowned, would_help)) {
    student.withheld = unowned_extension;
  }
}

question ask_whose(const extension& unowned, const enrolment& members) {
  std::map<std::string, std::string> labels;  // by each thing that a student may be called
  for (const student& each : members.students) {
    std::vector<std::string> names{each.id, each.name, each.email};
    if (each.enrolled != nullptr) std::ranges::copy(each.enrolled->keys, std::back_inserter(names));
    for (const std::string& name : names)
      labels.try_emplace(base::spoken(name), name_and_id(each.name, each.id));
    labels.try_emplace(base::spoken(each.group), each.group);
  }
  labels.erase("");
  std::vector<std::string> known;
  known.reserve(labels.size());
  for (const auto& [name, label] : labels) known.push_back(name);
  const std::string nearest = base::closest(base::spoken(unowned.student), known);
  return {.text = fmt::format("{} gives an extension to \"{}\", which is not the id or name of "
                              "exactly one student.{} Mend or remove that line. Until then, no "
                              "late penalty or zero that it could prevent is uploaded.",
                              unowned.place, unowned.student,
                              nearest.empty() ? "" : " Did you mean " + labels.at(nearest) + "?")};
}

std::map<const student*, teachers_word> words_on(const class_inputs& inputs, enrolment& members) {
  std::map<const student*, teachers_word> words;
  for (const extension& each : inputs.assignment.late.extensions) {
    const std::vector<student*> named = members.named(each.student);
    for (const student* one : named) words[one].granted = &each;
  }
  for (const correction& each : inputs.corrections) {
    if (each.kind != correction::type::late && each.kind != correction::type::handed_in) continue;
    for (const student* one : members.named(each.student)) words[one].corrected = &each;
  }
  return words;
}

}  // namespace

void settle_lateness(const class_inputs& inputs, enrolment& members) {
  const late_policy& policy = inputs.assignment.late;
  std::map<const student*, teachers_word> words = words_on(inputs, members);
  for (const student& each : members.students) words.try_emplace(&each);
  std::vector<const extension*> unowned;
  for (const extension& each : policy.extensions) {
    if (!members.named(each.student).empty()) continue;
    unowned.push_back(&each);
    members.questions.push_back(ask_whose(each, members));
  }
  std::vector<timing> timings(members.students.size());
  base::in_parallel(timings.size(), [&](std::size_t index) {
    const student& each = members.students[index];
    if (each.handed_in) timings[index] = timing_of(each, words.at(&each), policy, members);
  });
  std::vector<std::string> untimed;
  for (std::size_t index = 0; index < timings.size(); ++index) {
    student& each = members.students[index];
    const teachers_word& word = words.at(&each);
    const timing& found = timings[index];
    const exported_row exported = members.exported.row_of(each.enrolled);
    if (!exported.extended_until.empty()) each.extension = "until " + exported.extended_until;
    if (word.granted != nullptr) each.extension = word.granted->description;
    each.exemption = exemption_of(each, exported);
    each.late = found.delay ? *found.delay > policy.grace : found.flagged;
    await_extension(each, word, policy, exported, unowned);
    if (!each.handed_in) continue;
    if (found.delay > 0s) each.delay = found.delay;
    const bool needs_time = policy.needs_the_time() || word.granted != nullptr;
    std::string problem = found.problem;
    if (problem.empty() && found.flagged && needs_time)
      problem = "it is marked late, but the download does not say by how much";
    if (!found.delay && problem.empty() && members.kind != layout::canvas && !exported.submitted)
      untimed.push_back(name_and_id(each.name, each.id));
    if (problem.empty() || each.by_teacher) continue;
    if (!policy.penalty) {
      if (!found.problem.empty()) members.notices.push_back(each.label() + ": " + problem + ".");
      continue;
    }
    each.withheld = "The teacher has to say how late this work is.";
    const std::string id = yaml_quoted(word.granted != nullptr ? each.id : each.handle());
    question asked{
        each.handle(),
        fmt::format("{}: the late penalty is not known, as {}.", each.label(), problem),
        {fmt::format("{{student: {}, late: no}}", id),
         fmt::format("{{student: {}, late: NUMBER hours}}  # after their own due time", id)}};
    if (due_time(policy, word.granted, exported))
      asked.replies.push_back(fmt::format("{{student: {}, handed_in: YYYY-MM-DD HH:MM}}", id));
    members.questions.push_back(asked);
  }
  if (policy.penalty && !untimed.empty()) {
    const bool is_everyone =
        untimed.size() > 10 &&
        std::ranges::count(members.students, true, &student::handed_in) == std::ssize(untimed);
    members.notices.push_back(fmt::format(
        "Work with no time to compare with `due` counts as on time. That is the work of {}.",
        is_everyone ? "every student" : fmt::format("{}", fmt::join(untimed, ", "))));
  }
}

}  // namespace ferry::classroom
