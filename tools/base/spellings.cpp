#include "base/spellings.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace ferry::base {
namespace {

std::string normalized(const std::string& text, int more_options) {
  const std::string valid = printable(text);
  utf8proc_uint8_t* result = nullptr;
  if (utf8proc_map(
          reinterpret_cast<const utf8proc_uint8_t*>(valid.data()), std::ssize(valid), &result,
          static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                         UTF8PROC_IGNORE | more_options)) < 0)
    throw std::bad_alloc();
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
  return reinterpret_cast<const char*>(result);
}

}  // namespace

std::string folded(const std::string& text) { return normalized(text, 0); }

std::string without_accents(const std::string& text) {
  return normalized(text, UTF8PROC_STRIPMARK);
}

bool is_punctuation(unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; }

std::string spoken(const std::string& name) {
  const std::size_t comma = name.find(',');
  std::string words = folded(
      comma == std::string::npos ? name : name.substr(comma + 1) + " " + name.substr(0, comma));
  std::ranges::replace_if(words, is_punctuation, ' ');
  std::string joined;
  for (const std::string_view word : split(words, ' '))
    joined.append(joined.empty() || word.empty() ? "" : " ").append(word);
  return joined;
}

std::string comparable_id(const std::string& id) {
  std::string plain = folded(id);
  if (plain.ends_with(".0")) plain.resize(plain.size() - 2);
  if (plain.empty() || plain.find_first_not_of("0123456789") != std::string::npos)
    return folded(id);
  return plain.erase(0, std::min(plain.find_first_not_of('0'), plain.size() - 1));
}

std::string comparable_id_or_name(const std::string& text) {
  const std::string plain(trimmed(text));
  return folded(plain).find_first_of(", ") == std::string::npos ? comparable_id(plain)
                                                                : spoken(plain);
}

}  // namespace ferry::base
