#include "classroom/submissions/timestamps.hpp"

#include <date/date.h>
#include <date/tz.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <sstream>

#include "base/spellings.hpp"
#include "base/text.hpp"

namespace ferry::classroom {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;

constexpr std::array date_forms{"%F",       "%Y/%m/%d", "%d %B %Y", "%B %d %Y",
                                "%d-%B-%Y", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y"};

// Each with the rest of the period that it names. None uses %T, with which the library reads an
// unset value if the text has no seconds.
constexpr std::array<std::pair<const char*, seconds>, 8> clock_forms{{{" %I:%M:%S %p", 0s},
                                                                      {" %I:%M %p", 59s},
                                                                      {" %H:%M:%S", 0s},
                                                                      {"T%H:%M:%S", 0s},
                                                                      {"-%H-%M-%S", 0s},
                                                                      {" %R", 59s},
                                                                      {"T%R", 59s},
                                                                      {"", 24h - 1s}}};

constexpr std::array<std::pair<std::string_view, seconds>, 6> units{{{"year", 24h * 365},
                                                                     {"week", 24h * 7},
                                                                     {"day", 24h},
                                                                     {"hour", 1h},
                                                                     {"minute", 1min},
                                                                     {"second", 1s}}};

// What is left of `text` after a `value` in that form.
template <class Value>
std::optional<std::string> read_form(const std::string& text, const std::string& form,
                                     Value& value) {
  std::istringstream stream(text + "\n");
  std::string rest;
  if (!date::from_stream(stream, form.c_str(), value)) return std::nullopt;
  std::getline(stream, rest);
  return rest;
}

struct written_time {
  date::local_seconds clock;
  std::string zone;
};

std::optional<written_time> read_time(std::string_view written) {
  if (const std::size_t weekday = written.find("day,"); weekday != std::string_view::npos)
    written.remove_prefix(weekday + 4);
  const std::string text = base::replaced(std::string(base::trimmed(written)), ",", " ");
  // 01/02/2026 is a different day in different countries.
  date::year_month_day day_first{};
  date::year_month_day month_first{};
  if (read_form(text, "%d/%m/%Y", day_first) && read_form(text, "%m/%d/%Y", month_first) &&
      day_first != month_first)
    return std::nullopt;
  for (const std::string date_form : date_forms) {
    date::year_month_day day{};
    if (!read_form(text, date_form, day) || !day.ok() || day.year() < date::year(1970)) continue;
    for (const auto& [clock_form, remainder] : clock_forms) {
      date::local_seconds clock;
      std::optional<std::string> rest = read_form(text, date_form + clock_form, clock);
      if (!rest) continue;
      if (rest->starts_with('.')) rest->erase(0, rest->find_first_not_of(".0123456789"));
      return written_time{clock + remainder, std::string(base::trimmed(*rest))};
    }
  }
  return std::nullopt;
}

std::optional<timestamp> in_zone(date::local_seconds clock, const std::string& zone) {
  const timestamp as_utc(clock.time_since_epoch());
  if (zone == "Z" || zone == "UTC" || zone == "GMT") return as_utc;
  if (zone.empty()) {  // the C library's zone, unlike date's, follows TZ
    const std::time_t count = as_utc.time_since_epoch().count();
    std::tm fields{};
    ::gmtime_r(&count, &fields)->tm_isdst = -1;
    return timestamp(seconds(std::mktime(&fields)));
  }
  if (zone.starts_with('+') || zone.starts_with('-')) {
    timestamp shift;
    const char* form = zone.find(':') == std::string::npos ? "%F %z" : "%F %Ez";
    if (read_form("1970-01-01 " + zone, form, shift) != "") return std::nullopt;
    return as_utc + shift.time_since_epoch();
  }
  if (zone.find('/') == std::string::npos) return std::nullopt;  // "CST" is several zones
  try {
    return date::locate_zone(zone)->to_sys(clock, date::choose::latest);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<timestamp> parse_timestamp(std::string_view text, const std::string& zone) {
  const std::optional<written_time> time = read_time(text);
  return time ? in_zone(time->clock, time->zone.empty() ? zone : time->zone) : std::nullopt;
}

std::string zone_in(std::string_view text) { return read_time(text).value_or(written_time{}).zone; }

std::optional<seconds> parse_duration(std::string_view text) {
  std::string words = base::folded(std::string(base::trimmed(text)));
  if (words.ends_with('.')) words.pop_back();
  if (words == "0") return 0s;
  if (!words.empty() && std::isalpha(static_cast<unsigned char>(words.front())) != 0)
    words.insert(0, "1 ");
  std::optional<seconds> sum;
  for (const char* next = words.c_str(); *next != '\0';) {
    char* end = nullptr;
    const double count = std::strtod(next, &end);
    std::string_view unit = base::trimmed(end);
    unit = unit.substr(0, unit.find(' '));
    if (end == next || unit.empty() || !(count >= 0 && count < 1e7)) return std::nullopt;
    next = unit.data() + unit.size();
    if (unit.size() > 2 && unit.ends_with('s')) unit.remove_suffix(1);
    const auto known =
        std::ranges::find_if(units, [&](const auto& each) { return each.first.starts_with(unit); });
    if (known == units.end()) return std::nullopt;
    sum = sum.value_or(0s) + std::chrono::round<seconds>(count * known->second);
  }
  return sum;
}

std::string duration_text(seconds length) {
  std::string text;
  int shown = 0;
  for (const auto& [name, size] : units) {
    if (size > 24h || length < size || ++shown > 2) continue;
    text += fmt::format("{}{} {}{}", text.empty() ? "" : " ", length / size, name,
                        length / size == 1 ? "" : "s");
    length %= size;
  }
  return text.empty() ? "0 seconds" : text;
}

}  // namespace ferry::classroom
