#include "classroom/submissions/enrolment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "classroom/submissions/drill_matching.hpp"
#include "classroom/submissions/lateness.hpp"
#include "classroom/submissions/matching.hpp"
#include "classroom/submissions/settling.hpp"

namespace ferry::classroom {
namespace {

using type = correction::type;

// Moodle puts a group's id where a participant's would be, and only its worksheet tells them apart.
bool sounds_like_a_group(const std::string& name) {
  const std::string words = " " + base::spoken(name) + " ";
  return std::ranges::any_of(
      std::array{" group ", " team ", " gruppe ", " groupe ", " grupo ", " groep ", " pair "},
      [&](const char* word) { return words.find(word) != std::string::npos; });
}

// Makes the list of students, with the answers that their files seem to hold.
class enroller {
 public:
  enroller(const class_inputs& inputs, const answer_finder& finder, enrolment& into)
      : inputs_(inputs), finder_(finder), enrolment_(into), roster_(inputs.roster) {}

  void run(const std::vector<const downloaded_file*>& strays) {
    strays_.insert(strays.begin(), strays.end());
    for (const correction& each : inputs_.corrections) correct_download(each);
    for (const downloaded_file* stray : strays) ask_about(*stray);
    const std::set<std::size_t> ignored_rows = remove_ignored();
    std::set<std::size_t> listed = ignored_rows;
    std::map<std::string, roster_match> matches;
    if (roster_ != nullptr)
      matches = match_roster(enrolment_.submissions, enrolment_.kind, *roster_, identified_);
    for (const auto& [id, work] : enrolment_.submissions) {
      if (!matches[id].is_group && !members_.contains(id)) ids_.insert(id);
    }
    for (const auto& [id, work] : enrolment_.submissions) {
      add_students(work, matches[id]);
      listed.insert(matches[id].rows.begin(), matches[id].rows.end());
    }
    for (std::size_t row = 0; roster_ != nullptr && row < roster_->entries.size(); ++row) {
      if (!listed.contains(row)) add_absent(roster_->entries[row]);
    }
    std::erase_if(enrolment_.students, [&](const student& each) {
      return each.enrolled != nullptr && ignored_rows.contains(static_cast<std::size_t>(
                                             each.enrolled - roster_->entries.data()));
    });
  }

 private:
  void correct_download(const correction& correction) {
    const downloaded_file* file = file_named_by(correction, inputs_);
    const auto own = enrolment_.submissions.find(correction.student);
    const bool has_work = own != enrolment_.submissions.end();
    if (correction.kind == type::identity) {
      identify(correction);
    } else if (correction.kind == type::ignore && !correction.student.empty()) {
      if (has_work || (roster_ != nullptr && !roster_->with_id(correction.student).empty())) {
        ignored_.insert(correction.student);
      } else {
        refuse_stranger(correction, correction.student, inputs_);
      }
    } else if (file != nullptr && correction.kind == type::ignore) {
      // A student's new file under the old name is not the one that was dismissed.
      const std::string now = digest_of({file});
      if (enrolment_.history.try_emplace(correction.key(), now).first->second == now ||
          strays_.contains(file))
        spoken_for_.insert(file);
    } else if (file != nullptr && strays_.contains(file)) {
      spoken_for_.insert(file);
      if (roster_ == nullptr && correction.student != "ID")
        enrolment_.submissions.try_emplace(correction.student,
                                           submission{correction.student, correction.student});
    } else if (file != nullptr && has_work && enrolment_.kind != layout::gradescope &&
               std::ranges::count(own->second.files, file, &student_file::file) > 0) {
      spoken_for_.insert(file);  // a file that another student is given stays its owner's too
    }
  }

  void identify(const correction& correction) {
    auto& submissions = enrolment_.submissions;
    const auto from = submissions.find(correction.student);
    if (from == submissions.end()) return refuse_stranger(correction, correction.student, inputs_);
    const auto into = submissions.find(correction.is.front());
    const bool listed = roster_ != nullptr && !roster_->with_id(correction.is.front()).empty();
    // Moodle's numbers are not the roster's, so there the roster comes first.
    if (correction.is.size() == 1 && into != submissions.end() && into != from &&
        !(listed && enrolment_.kind == layout::moodle)) {
      submission& work = into->second;
      work.files.insert(work.files.end(), from->second.files.begin(), from->second.files.end());
      work.marked_late |= from->second.marked_late;
      if (parse_timestamp(from->second.time) > parse_timestamp(work.time))
        work.time = from->second.time;
      submissions.erase(from);
      return;
    }
    for (const std::string& member : correction.is) {
      const roster_rows rows = roster_ != nullptr ? roster_->with_id(member) : roster_rows{};
      const bool needs_no_roster = correction.is.size() > 1 || member == correction.student;
      if (rows.size() == 1) {
        if (std::ranges::count(identified_[from->first], rows.front()) == 0)
          identified_[from->first].push_back(rows.front());
      } else if (roster_ != nullptr || !needs_no_roster || member == "ID") {
        correction.refuse(stranger_complaint(member));
      } else if (member != from->first && submissions.contains(member)) {
        correction.refuse(fmt::format("\"{}\" has handed in work of their own", member));
      } else {
        members_[from->first].insert(member);
      }
    }
  }

  // Returns their rows of the roster.
  std::set<std::size_t> remove_ignored() {
    std::map<std::string, roster_match> matches;
    if (roster_ != nullptr && !ignored_.empty())
      matches = match_roster(enrolment_.submissions, enrolment_.kind, *roster_, identified_);
    std::set<std::size_t> rows;
    for (const std::string& id : ignored_) {
      // A group's work may carry the number of a student, who is then the one meant.
      const bool means_a_student =
          matches[id].is_group && !matches[id].doubt && !roster_->with_id(id).empty();
      const bool has_work = !means_a_student && enrolment_.submissions.erase(id) > 0;
      for (const std::size_t row : has_work ? matches[id].rows : roster_->with_id(id))
        rows.insert(row);
      enrolment_.notices.push_back(id + " is left out, as a correction says.");
    }
    return rows;
  }

  void ask_about(const downloaded_file& stray) {
    if (spoken_for_.contains(&stray)) return;
    const std::string file = yaml_quoted(stray.path);
    question asked{.text = fmt::format("{} is in no student's folder.", stray.path),
                   .replies = {fmt::format("{{file: {}, ignore: true}}", file)}};
    if (stray.kind == downloaded_file::type::text) {
      asked.replies.push_back(fmt::format("{{file: {}, student: ID, lesson: NUMBER}}", file));
    } else if (!stray.text.empty()) {
      asked.text = fmt::format("{} was not read: {}.", stray.path, stray.text);
    }
    ask(asked);
  }

  void ask(const question& about_an_owner) {
    unplaced_ = true;
    enrolment_.questions.push_back(about_an_owner);
  }

  std::string unused_id(std::string id) {
    while (!ids_.insert(id).second) id.insert(0, "roster ");
    return id;
  }

  static void take_details(student& into, const roster_entry& entry) {
    into.enrolled = &entry;
    if (!entry.name.empty()) into.name = entry.name;
    if (!entry.email.empty()) into.email = entry.email;
  }

  void add_students(const submission& work, const roster_match& match) {
    student author{work.id, work.name, work.email, true, &work};
    for (found_answer& found : finder_.answers_of(work, spoken_for_)) {
      if (work.listed_only && work.files.empty())
        found.doubt = "Gradescope lists a submission of theirs, and the download lacks its folder";
      author.answers.push_back({std::move(found)});
    }
    if (match.doubt) ask(*match.doubt);
    const bool moodle = enrolment_.kind == layout::moodle;
    const bool numbered = (moodle || (enrolment_.kind == layout::canvas && work.name != "anon")) &&
                          work.id.find_first_not_of("0123456789") == std::string::npos;
    if (match.is_group && !match.rows.empty()) {
      for (const std::size_t row : match.rows) {
        student& member = enrolment_.students.emplace_back(author);
        member.id = member.name = unused_id(roster_->entries[row].id);
        member.group = work.name;
        take_details(member, roster_->entries[row]);
      }
    } else if (members_.contains(work.id)) {
      for (const std::string& id : members_.at(work.id)) {
        student& member = enrolment_.students.emplace_back(author);
        member.id = unused_id(id);
        if (numbered) member.system_id = id;
        if (members_.at(work.id).size() > 1) member.group = work.name;
      }
    } else {
      if (match.is_group) author.id = unused_id(work.id);
      if (!match.rows.empty()) take_details(author, roster_->entries[match.rows.front()]);
      if (moodle && roster_ == nullptr && sounds_like_a_group(work.name)) {
        ask({work.id,
             name_and_id(work.name, work.id) +
                 " may be a group. Give Moodle's grading worksheet as --roster.",
             {fmt::format("{{student: {0}, is: {0}}}  # one student", yaml_quoted(work.id))}});
      } else if (numbered && !(moodle && match.doubt)) {
        author.system_id = work.id;
      }
      if (author.enrolled != nullptr && !author.enrolled->group.empty())
        teammates_.try_emplace(author.enrolled->group, author.label());
      enrolment_.students.push_back(std::move(author));
    }
  }

  void add_absent(const roster_entry& entry) {
    std::string doubt(unplaced_ ? unplaced_doubt : "");
    if (enrolment_.exported.row_of(&entry).submitted && !unplaced_) {
      doubt = "the worksheet says that they submitted, and the download has nothing of theirs";
    } else if (teammates_.contains(entry.group)) {
      doubt = fmt::format(
          "they handed in nothing, but are in {} with {}, who did. If that is the group's work, "
          "list its members under `is`",
          entry.group, teammates_.at(entry.group));
    }
    student absent{.id = unused_id(entry.id), .name = ""};
    absent.answers.resize(inputs_.assignment.lessons.size(), {{.doubt = doubt}});
    take_details(absent, entry);
    enrolment_.students.push_back(std::move(absent));
  }

  const class_inputs& inputs_;
  const answer_finder& finder_;
  enrolment& enrolment_;
  const roster* roster_;
  std::set<const downloaded_file*> strays_;
  std::set<const downloaded_file*> spoken_for_;
  std::set<std::string> ignored_;
  std::set<std::string> ids_;
  std::map<std::string, roster_rows> identified_;
  std::map<std::string, std::set<std::string>> members_;  // of groups, where there is no roster
  std::map<std::string, std::string> teammates_;          // by group, one who handed in alone
  bool unplaced_ = false;
};

}  // namespace

enrolment::enrolment(const class_inputs& inputs, sorted_download download)
    : kind(download.kind), roster(inputs.roster), exported(inputs.roster, inputs.assignment) {
  for (submission& each : download.submissions) submissions.emplace(each.id, std::move(each));
  for (const correction& each : inputs.corrections) {
    if (inputs.history.contains(each.key())) history.insert(*inputs.history.find(each.key()));
  }
  std::optional<drill_matcher> drills;
  if (inputs.assignment.drill) drills.emplace(inputs, *this);
  const answer_finder finder(inputs.lessons, inputs.assignment, [&](const std::string& text) {
    return drills && drills->is_starter(text);
  });
  enroller(inputs, finder, *this).run(download.strays);
  for (student& each : students) {
    each.marks.resize(inputs.assignment.by_hand.size());
    by_name_.emplace("id " + each.id, &each);
    by_name_.emplace("number " + base::comparable_id(each.id), &each);
    if (!each.group.empty()) by_name_.emplace("group " + each.group, &each);
    if (!each.group.empty()) by_name_.emplace("work " + each.work->id, &each);
    if (each.enrolled != nullptr) by_name_.emplace("row " + each.enrolled->id, &each);
  }
  if (drills) drills->doubt_other_drills();
  settle_grades(inputs, finder, *this);
  if (drills) drills->assign_drills();
  settle_lateness(inputs, *this);
  for (const correction& each : inputs.corrections) history.try_emplace(each.key());
}

std::vector<student*> enrolment::named(const std::string& name) {
  std::vector<std::string> keys{"id " + name, "group " + name, "work " + name,
                                "number " + base::comparable_id(name)};
  if (roster != nullptr) {
    for (const roster_rows& rows : {roster->with_id(name), roster->with_name(name)}) {
      if (rows.size() == 1) keys.push_back("row " + roster->entries[rows.front()].id);
    }
  }
  if (name.starts_with('\'')) keys.push_back("id " + name.substr(1));  // as a CSV file guards it
  for (const std::string& key : keys) {
    std::vector<student*> found;
    for (auto [next, end] = by_name_.equal_range(key); next != end; ++next)
      found.push_back(next->second);
    if (!found.empty() && (found.size() == 1 || !key.starts_with("number "))) return found;
  }
  return {};
}

}  // namespace ferry::classroom
