// Spellings under which a name or an id is the same however it was typed.
#pragma once

#include <string>

namespace ferry::base {

// Without letter case, and with one form for what looks alike: macOS stores accents apart from
// their letters, and East Asian keyboards type wide digits and brackets.
std::string folded(const std::string& text);
// The same, and "É" gives "e".
std::string without_accents(const std::string& text);

// ASCII that is neither a letter nor a digit.
bool is_punctuation(unsigned char letter);

// "Byron, Ada" and "ada_byron" both give "ada byron".
std::string spoken(const std::string& name);

// A spreadsheet drops a number's leading zeros, and may add ".0".
std::string comparable_id(const std::string& id);

// In a roster that has only names, the name is the id.
std::string comparable_id_or_name(const std::string& text);

}  // namespace ferry::base
