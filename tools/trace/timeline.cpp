#include "trace/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/quantities.hpp"
#include "base/text.hpp"

namespace ferry::trace {
namespace {

// "void (anonymous namespace)::step<(mode)1>(int*)" gives "step<(mode)1>".
std::string kernel_name(std::string_view signature) {
  std::string name = base::replaced(std::string(signature), "(anonymous namespace)::", "");
  if (name.starts_with("void ")) name.erase(0, 5);
  int template_depth = 0;
  name.erase(std::find_if(name.begin(), name.end(),
                          [&](char letter) {
                            template_depth += (letter == '<' ? 1 : 0) - (letter == '>' ? 1 : 0);
                            return letter == '(' && template_depth <= 0;
                          }),
             name.end());
  return name;
}

bar bar_for(const operation& work, interval place) {
  const std::string size = base::bytes_text(static_cast<double>(work.bytes));
  if (work.is_delay()) return {place, bar::type::other, false, delay_label};
  switch (work.kind) {
    case operation::type::upload:
      return {place, bar::type::upload, work.is_pageable(),
              fmt::format("upload {}, {}", size, work.detail)};
    case operation::type::download:
      return {place, bar::type::download, work.is_pageable(),
              fmt::format("download {}, {}", size, work.detail)};
    case operation::type::kernel:
      return {place, bar::type::kernel, false, "kernel " + kernel_name(work.detail)};
    case operation::type::memset:
      return {place, bar::type::other, false, "memset " + size};
    case operation::type::local_copy:
      break;
  }
  return {place, bar::type::other, false, "local copy " + size};
}

// Where any lane has more than `most` bars, ends the timeline after the first `kept` of them.
void cut_to_opening(timeline& timeline, std::size_t most, std::size_t kept, bool only_calls) {
  for (const lane& each : timeline.lanes) {
    if (each.bars.size() <= most || (only_calls && each.bars[0].kind != bar::type::call)) continue;
    timeline.length_ns = std::clamp<std::int64_t>(each.bars[kept].start, 1, timeline.length_ns);
  }
  const auto cut = [&](auto& spans) {
    std::erase_if(spans, [&](const interval& span) { return span.start >= timeline.length_ns; });
    for (interval& span : spans) span.end = std::min(span.end, timeline.length_ns);
  };
  for (lane& each : timeline.lanes) cut(each.bars);
  cut(timeline.marks);
}

// A pause between two calls that is long enough to see ends a run.
std::vector<bar> with_runs_joined(const std::vector<bar>& bars, std::int64_t length_ns) {
  const auto is_short_call = [&](const bar& each) {
    return each.kind == bar::type::call && each.length() * 8 < length_ns;
  };
  std::vector<bar> joined;
  for (auto first = bars.begin(); first != bars.end();) {
    auto last = first;
    while (last + 1 != bars.end() && is_short_call(*last) && is_short_call(last[1]) &&
           last[1].label == first->label && (last[1].start - last->end) * 200 < length_ns)
      ++last;
    joined.push_back(*first);
    joined.back().end = last->end;
    if (last != first) joined.back().label += fmt::format(" x{}", last - first + 1);
    first = last + 1;
  }
  return joined;
}

// From the longest to the shortest.
std::vector<std::string> labels_for(const bar& labelled) {
  const std::string& label = labelled.label;
  if (labelled.kind == bar::type::kernel) return {label, label.substr(label.find(' ') + 1)};
  if (labelled.kind != bar::type::call)
    return {label, label.substr(0, label.find(',')), label.substr(0, label.find(' '))};
  const std::string bare = label.starts_with("cuda") ? label.substr(4) : label;
  const std::string brief = base::replaced(bare, "Synchronize", "Sync");
  std::vector<std::string> labels{label, bare, brief, brief.substr(0, brief.find(' '))};
  for (const auto& [part, word] : {std::pair{"Sync", "Sync"},
                                   {"Launch", "Launch"},
                                   {"Register", "pin"},
                                   {"Unregister", "unpin"},
                                   {"Memcpy", "copy"},
                                   {"Malloc", "alloc"}}) {
    if (brief.find(part) != std::string::npos) labels.emplace_back(word);
  }
  return labels;
}

}  // namespace

timeline at_a_glance(timeline whole) {
  constexpr std::size_t blur = 200;
  constexpr std::size_t visible = 80;
  constexpr std::size_t nameable = 16;
  const std::int64_t length_ns = whole.length_ns;
  // A host that polls or runs ahead is no reason to hide what the GPU did.
  const auto is_crowded_stream = [&](const lane& each) {
    return each.bars.size() > visible && each.bars[0].kind != bar::type::call;
  };
  if (std::ranges::any_of(whole.lanes, is_crowded_stream))
    cut_to_opening(whole, blur, visible, false);
  for (lane& each : whole.lanes) each.bars = with_runs_joined(each.bars, whole.length_ns);
  if (whole.length_ns < length_ns) cut_to_opening(whole, nameable, nameable, true);
  return whole;
}

std::string label_within(const bar& labelled, std::size_t letters) {
  for (const std::string& label : labels_for(labelled)) {
    if (label.size() <= letters) return label;
  }
  return "";
}

timeline lay_out(const std::string& step, const activity& repetition, const finding* marked) {
  const interval range = repetition.ranges().front();
  timeline timeline{step, std::max<std::int64_t>(range.length(), 1), range.length(), {}, "", {}};
  const auto place = [&](const interval& span) {
    const interval shifted{std::max<std::int64_t>(span.start - range.start, 0),
                           std::max<std::int64_t>(span.end - range.start, 0)};
    timeline.length_ns = std::max(timeline.length_ns, shifted.end);
    return shifted;
  };

  std::map<std::int64_t, lane> threads;
  for (const api_call* call : repetition.calls()) {
    threads[call->thread].bars.push_back(
        {place(*call), bar::type::call, false, std::string(call->name)});
  }
  for (auto& [thread, calls] : threads) {
    calls.name = threads.size() == 1 ? "host" : fmt::format("host {}", timeline.lanes.size() + 1);
    timeline.lanes.push_back(std::move(calls));
  }

  // CUPTI's numbers for streams mean nothing to a reader, so they are numbered afresh.
  std::map<std::int64_t, lane> streams;
  for (const operation* work : repetition.operations()) {
    streams[repetition.in_default_stream(*work) ? -1 : work->stream].bars.push_back(
        bar_for(*work, place(*work)));
  }
  int number = 0;
  for (auto& [stream, work] : streams) {
    work.name = fmt::format("stream {}", stream < 0 ? 0 : ++number);
    timeline.lanes.push_back(std::move(work));
  }

  if (marked == nullptr) return timeline;
  for (const interval& span : marked->places) {
    if (range.holds(span.start)) timeline.marks.push_back(place(span));
  }
  if (!timeline.marks.empty()) timeline.pitfall = marked->label;
  return timeline;
}

}  // namespace ferry::trace
