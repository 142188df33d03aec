// Whose drill a handed-in file answers.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "classroom/submissions/enrolment.hpp"

namespace ferry::classroom {

class drill_matcher {
 public:
  // `members` needs its submissions, and no students yet.
  drill_matcher(const class_inputs& inputs, enrolment& members);

  // Of anyone in the class. It may be called from several threads at once.
  [[nodiscard]] bool is_starter(const std::string& text) const;

  // Puts in doubt each file that does not answer its student's drill. A student's doubt names
  // nobody else; the teacher gets a notice that does.
  void doubt_other_drills();
  // Once every answer is settled, says which drill each is graded against.
  void assign_drills();

 private:
  using plan = std::shared_ptr<const course::drill_plan>;

  const plan& drill_of(const std::string& id);
  [[nodiscard]] std::vector<std::string> ids_of(const student& student) const;
  // The drills that the student may hand in: under each of their ids, and those of their group.
  std::vector<plan> drills_open_to(const student& student);
  // These give null if there is none.
  plan own_drill_in(const downloaded_file& file, const student& student);
  const student* owner_of(const downloaded_file& file);
  const roster_entry* recipient_of(const downloaded_file& file);  // in the handout's roster

  bool is_named_as_own(const downloaded_file& file, const student& student);
  // Tells the teacher, and returns true, if the file answers a drill that is known to be another's.
  bool report_other_owner(const downloaded_file& file, const student& student);
  void doubt_if_not_own(student& student);
  void choose_among_candidates(student& student);
  void report_unmatched();

  const class_drill& setting_;
  enrolment& members_;
  std::map<std::string, plan> by_id_;
  std::vector<student*> unmatched_;
  bool any_matched_ = false;
};

}  // namespace ferry::classroom
