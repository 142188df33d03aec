#include "classroom/submissions/drill_matching.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "course/drills/drill_store.hpp"
#include "course/source_key.hpp"

namespace ferry::classroom {
namespace {

// 1'234U is the same number as 1234.
std::set<std::string> words_and_numbers(const std::string& source) {
  std::set<std::string> found;
  for (std::string token : course::source_tokens(source)) {
    if (token.front() >= '0' && token.front() <= '9')
      std::erase_if(token, [](char letter) {
        return std::string_view("'uUlL").find(letter) != std::string_view::npos;
      });
    found.insert(std::move(token));
  }
  return found;
}

bool answers(const std::set<std::string>& words, const course::drill_plan& drill) {
  const auto is_there = [&](const std::string& each) { return words.contains(each); };
  return std::ranges::any_of(drill.numbers, is_there) &&
         std::ranges::all_of(drill.constants(), is_there);
}

// The last name of a drill in the path, or "".
std::string drill_named_by(const downloaded_file& file) {
  const std::string path = base::lower_case(file.path);
  const std::string name = path.substr(std::min(path.rfind("drill_"), path.size()), 16);
  return course::is_drill_name(name) ? name : "";
}

// Gradescope gives each member a submission of their own, with the same files.
bool work_together(const student& one, const student& other) {
  return (one.work != nullptr && other.work != nullptr &&
          (one.work == other.work || (!one.work->files.empty() && !other.work->files.empty() &&
                                      one.work->files[0].file == other.work->files[0].file))) ||
         (one.enrolled != nullptr && other.enrolled != nullptr && !one.enrolled->group.empty() &&
          one.enrolled->group == other.enrolled->group);
}

}  // namespace

drill_matcher::drill_matcher(const class_inputs& inputs, enrolment& members)
    : setting_(inputs.assignment.drill.value()), members_(members) {
  for (const roster* list : {inputs.roster, setting_.handout_roster()}) {
    if (list == nullptr) continue;
    for (const roster_entry& entry : list->entries) {
      for (const std::string& id : classroom::ids_of(entry)) drill_of(id);
    }
  }
  for (const auto& [id, work] : members.submissions) {
    drill_of(id);
    if (!work.email.empty()) drill_of(work.email);
  }
  for (const correction& each : inputs.corrections) {
    for (const std::string& id : each.is) drill_of(id);
  }
}

const drill_matcher::plan& drill_matcher::drill_of(const std::string& id) {
  plan& known = by_id_[id];
  if (!known) known = std::make_shared<course::drill_plan>(setting_.plan_for(id));
  return known;
}

bool drill_matcher::is_starter(const std::string& text) const {
  const std::set<std::string> words = words_and_numbers(text);
  return std::ranges::any_of(by_id_, [&](const auto& each) {
    return answers(words, *each.second) &&
           course::answer_key(each.second->starter()) == course::answer_key(text);
  });
}

// The likeliest comes first. The handout's roster may know them by another id.
std::vector<std::string> drill_matcher::ids_of(const student& student) const {
  std::vector<std::string> ids;
  if (student.enrolled != nullptr) ids = classroom::ids_of(*student.enrolled);
  ids.push_back(student.id);
  if (!student.email.empty()) ids.push_back(student.email);
  if (const roster* earlier = setting_.handout_roster()) {
    // Two exports may give one number to different people, so their addresses come first.
    std::vector<roster_rows> found{earlier->with_id(student.email)};
    for (const std::string& id : ids) found.push_back(earlier->with_id(id));
    found.push_back(earlier->with_name(student.name));
    const auto sole = std::ranges::find(found, 1U, &roster_rows::size);
    if (sole != found.end()) return {earlier->entries[sole->front()].id};
  }
  return ids;
}

std::vector<drill_matcher::plan> drill_matcher::drills_open_to(const student& student) {
  std::vector<plan> drills;
  for (const classroom::student& member : members_.students) {
    if (&member != &student && !work_together(student, member)) continue;
    for (const std::string& id : ids_of(member)) drills.push_back(drill_of(id));
  }
  return drills;
}

drill_matcher::plan drill_matcher::own_drill_in(const downloaded_file& file,
                                                const student& student) {
  const std::set<std::string> words = words_and_numbers(file.text);
  for (const plan& drill : drills_open_to(student)) {
    if (answers(words, *drill)) return drill;
  }
  return nullptr;
}

const student* drill_matcher::owner_of(const downloaded_file& file) {
  const std::set<std::string> words = words_and_numbers(file.text);
  for (const student& each : members_.students) {
    for (const std::string& id : ids_of(each)) {
      if (answers(words, *drill_of(id))) return &each;
    }
  }
  return nullptr;
}

const roster_entry* drill_matcher::recipient_of(const downloaded_file& file) {
  if (setting_.handout_roster() == nullptr) return nullptr;
  const std::set<std::string> words = words_and_numbers(file.text);
  for (const roster_entry& each : setting_.handout_roster()->entries) {
    if (answers(words, *drill_of(each.id))) return &each;
  }
  return nullptr;
}

bool drill_matcher::report_other_owner(const downloaded_file& file, const student& student) {
  std::string owner;
  if (const classroom::student* classmate = owner_of(file)) {
    owner = name_and_id(classmate->name, classmate->id);
  } else if (const roster_entry* recipient = recipient_of(file)) {
    owner = name_and_id(recipient->name, recipient->id) +
            ", who is in the handout's roster and was not found in this class";
  } else {
    return false;
  }
  any_matched_ = true;
  members_.notices.push_back(fmt::format("{} handed in {}, which answers the drill of {}.",
                                         name_and_id(student.name, student.id), file.path, owner));
  return true;
}

bool drill_matcher::is_named_as_own(const downloaded_file& file, const student& student) {
  return std::ranges::count(drills_open_to(student), drill_named_by(file),
                            &course::drill_plan::name) > 0;
}

void drill_matcher::doubt_if_not_own(student& student) {
  student_answer& answer = student.answers.back();
  const downloaded_file& file = *answer.file;
  if (is_starter(file.text)) return;
  if (own_drill_in(file, student)) {
    any_matched_ = true;
    return;
  }
  const bool is_anothers = report_other_owner(file, student);
  // An answer may work its numbers out in another way.
  if (!is_anothers && is_named_as_own(file, student)) return;
  static_cast<found_answer&>(answer) = {
      .doubt = file.path + (is_anothers ? " answers the drill of another student"
                                        : " answers none of this class's drills"),
      .candidates = {&file}};
  if (!is_anothers) unmatched_.push_back(&student);
}

// Drills that they did for practice may lie beside their own, and are told by their names.
void drill_matcher::choose_among_candidates(student& student) {
  student_answer& answer = student.answers.back();
  std::vector<const downloaded_file*> left = answer.candidates;
  std::erase_if(left, [&](const downloaded_file* each) {
    return each->kind == downloaded_file::type::text && !own_drill_in(*each, student) &&
           !report_other_owner(*each, student) && !drill_named_by(*each).empty() &&
           !is_named_as_own(*each, student);
  });
  if (left.empty() && !answer.candidates.empty()) unmatched_.push_back(&student);
  if (left.size() == 1 && left.size() < answer.candidates.size() &&
      left.front()->kind == downloaded_file::type::text && is_source_name(left.front()->path))
    static_cast<found_answer&>(answer) = {left.front()};
}

void drill_matcher::report_unmatched() {
  if (any_matched_ || unmatched_.size() < 2) {
    for (const student* each : unmatched_) {
      members_.notices.push_back(fmt::format(
          "{} handed in a file that answers no drill of this class. If the handout knew them by "
          "another id, or they joined late, give the roster that their handout was made from, as "
          "`roster: FILE` under `drill` in the assignment file. Choosing the file in a correction "
          "checks it against a drill that it does not answer.",
          name_and_id(each->name, each->id)));
    }
    return;
  }
  for (student* each : unmatched_) each->answers.back().doubt = changed_drills_doubt;
  members_.questions.push_back(
      {.text =
           "No file answers any drill of this class. Check that `secret`, `faults` and "
           "`lessons` under `drill` in the assignment file are as they were for the handout. If "
           "the handout was made from another roster, add `roster: FILE` there."});
}

void drill_matcher::doubt_other_drills() {
  for (student& each : members_.students) {
    if (each.answers.back().file == nullptr) choose_among_candidates(each);
    if (each.answers.back().file != nullptr) doubt_if_not_own(each);
  }
  report_unmatched();
}

void drill_matcher::assign_drills() {
  for (student& each : members_.students) {
    student_answer& answer = each.answers.back();
    answer.drill = drill_of(ids_of(each).front());
    if (answer.file == nullptr) continue;
    if (const plan own = own_drill_in(*answer.file, each)) {
      answer.drill = own;
      continue;
    }
    for (const plan& drill : drills_open_to(each)) {
      if (drill->name == drill_named_by(*answer.file)) answer.drill = drill;
    }
    // The teacher has chosen it, so they may be the same person under another name.
    if (const roster_entry* recipient = recipient_of(*answer.file);
        recipient != nullptr && owner_of(*answer.file) == nullptr)
      answer.drill = drill_of(recipient->id);
  }
}

}  // namespace ferry::classroom
