// The drills in a handout: one for each student, with no templates and no mended program.
#pragma once

#include <string>
#include <vector>

#include "course/drills/drill_store.hpp"

namespace ferry::course {

// Everything here throws input_error.
class issued_drills {
 public:
  explicit issued_drills(const fs::path& handout) : store_(handout / "drills/issued") {}

  [[nodiscard]] bool exist() const { return fs::exists(store_.folder()); }

  // `ids` are all that the student may type. They are kept as digests, so a handout lists nobody.
  const lesson& issue(const drill_plan& plan, const std::vector<std::string>& ids);
  [[nodiscard]] const lesson& of_student(const std::string& id) const;

 private:
  [[nodiscard]] fs::path note_for(const std::string& id) const;

  drill_store store_;
};

}  // namespace ferry::course
