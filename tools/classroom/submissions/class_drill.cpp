#include "classroom/submissions/class_drill.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/spellings.hpp"
#include "base/text.hpp"
#include "classroom/submissions/assignment.hpp"

namespace ferry::classroom {
namespace {

std::set<std::string> read_lessons(const course::yaml_map& setting, const course::course& lessons,
                                   const course::drill_generator& generator) {
  std::set<std::string> names;
  if (!setting.has("lessons") || base::lower_case(setting.texts("lessons").front()) == "all") {
    for (const course::fault_kind& each : generator.fault_kinds()) names.insert(each.lesson);
    return names;
  }
  for (const std::string& list : setting.texts("lessons")) {
    try {
      for (const assigned_lesson& each : assignment_of(lessons, list).lessons)
        names.insert(each.lesson->name);
    } catch (const base::input_error& error) {
      setting.refuse("lessons", std::string("is wrong: ") + error.what());
    }
  }
  return names;
}

}  // namespace

class_drill::class_drill(const course::yaml_map& setting, const fs::path& folder,
                         const course::course& lessons, const fs::path& ferry)
    : generator_(ferry) {
  setting.allow({"secret", "faults", "points", "lessons", "roster"});
  secret_ = setting.text("secret");
  if (secret_.starts_with("$("))
    setting.refuse("secret", "looks like a command. Run the command, and paste what it prints");
  if (setting.has("roster"))
    roster_ =
        setting.read("roster", [&](const std::string& file) { return roster(folder / file); });
  if (setting.has("faults")) {
    const double faults = setting.number("faults", 1, course::most_faults);
    faults_ = static_cast<int>(faults);
    if (faults > faults_) setting.refuse("faults", "must be a whole number");
  }
  lessons_ = read_lessons(setting, lessons, generator_);

  // A program that is not slow is taken only if the lessons give no other.
  constexpr int most_attempts = 20'000;
  const auto is_slow = [](const auto& fault) { return fault.first == "slow"; };
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const difficulty drawn = difficulty_of(seed_for("class", attempt));
    if (!drawn.empty()) difficulty_ = drawn;
    if (std::ranges::any_of(drawn, is_slow)) break;
  }
  if (difficulty_.empty()) {
    setting.refuse("lessons",
                   fmt::format("do not teach enough kinds of fault for a drill with {} faults. "
                               "Name more lessons, or set fewer faults",
                               faults_));
  }
}

std::string class_drill::seed_for(const std::string& purpose, int attempt) const {
  return base::digest().add(secret_).add(purpose).add(std::to_string(attempt)).hex();
}

class_drill::difficulty class_drill::difficulty_of(const std::string& seed) const {
  difficulty found;
  for (const course::fault_kind& each : generator_.faults_of(seed, faults_)) {
    if (!lessons_.contains(each.lesson)) return {};
    found.emplace(each.symptom, each.mend);
  }
  return found;
}

course::drill_plan class_drill::plan_for(const std::string& student_id) const {
  const std::string purpose = "student " + base::comparable_id_or_name(student_id);
  int attempt = 0;
  while (difficulty_of(seed_for(purpose, attempt)) != difficulty_) ++attempt;
  return generator_.plan(seed_for(purpose, attempt), faults_);
}

std::vector<std::string> ids_of(const roster_entry& entry) {
  std::vector<std::string> ids{entry.id};
  ids.insert(ids.end(), entry.keys.begin(), entry.keys.end());
  if (!entry.email.empty())
    ids.insert(ids.end(), {entry.email, entry.email.substr(0, entry.email.find('@'))});
  return ids;
}

}  // namespace ferry::classroom
