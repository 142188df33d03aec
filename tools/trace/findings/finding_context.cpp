#include "trace/findings/finding_context.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "trace/compiler_trials.hpp"

namespace ferry::trace {

finding_context::finding_context(const activity& activity, double expected_gb_per_s,
                                 const loop* steady_loop)
    : selection(activity),
      link_gb_per_s(expected_gb_per_s),
      computing(activity.busy(&operation::is_kernel)),
      working(activity.busy([](const operation&) { return true; })),
      steady(steady_loop),
      kernels_(activity.operations(&operation::is_kernel)),
      first_of_call_(activity.whole().calls.size() + 1),
      claimed_(activity.whole().calls.size()) {
  // A counting sort of the operations by their calls.
  std::vector<const api_call*> callers;
  callers.reserve(activity.operations().size());
  for (const operation* work : activity.operations()) {
    callers.push_back(activity.call(work->call));
    if (callers.back() != nullptr) ++first_of_call_[index_of(*callers.back())];
  }
  std::partial_sum(first_of_call_.begin(), first_of_call_.end(), first_of_call_.begin());
  by_call_.resize(first_of_call_.back());
  for (std::size_t index = callers.size(); index-- > 0;) {
    if (callers[index] != nullptr)
      by_call_[--first_of_call_[index_of(*callers[index])]] = activity.operations()[index];
  }
  for (const interval& trial : compiler_trials(activity.whole())) {
    for (auto call = std::ranges::lower_bound(activity.calls(), trial.start, {}, &api_call::start);
         call != activity.calls().end() && (*call)->start < trial.end; ++call)
      claimed_[index_of(**call)] = true;
  }
  if (steady != nullptr) split = split_steps(*this, steady->steps);
}

std::span<const operation* const> finding_context::queued_by(const api_call& call) const {
  const std::size_t first = first_of_call_[index_of(call)];
  return std::span(by_call_).subspan(first, first_of_call_[index_of(call) + 1] - first);
}

bool finding_context::launches(const api_call& call) const {
  return std::ranges::any_of(queued_by(call), &operation::is_kernel);
}

interval finding_context::with_dispatch(const api_call& call) const {
  const std::size_t index = index_of(call);
  const std::int64_t last_end = index == 0 ? call.start : selection.whole().calls[index - 1].end;
  return {std::clamp(last_end, call.start - usual_dispatch_ns, call.start), call.end};
}

const operation* finding_context::kernel_before(std::int64_t moment) const {
  const auto after = std::ranges::upper_bound(kernels_, moment, {}, &operation::start);
  return after == kernels_.begin() ? nullptr : *std::prev(after);
}

bool finding_context::downloads_for_another_thread(const api_call& call) const {
  const auto work = queued_by(call);
  if (work.size() != 1 || work.front()->kind != operation::type::download) return false;
  const operation* kernel = kernel_before(work.front()->start);
  const api_call* launch = kernel == nullptr ? nullptr : selection.call(kernel->call);
  return launch != nullptr && launch->thread != call.thread && kernel->end <= call.end &&
         call.start - kernel->end < longest_waking_ns && kernel->stream != work.front()->stream;
}

bool finding_context::is_read_for_another_thread(const api_call& call) const {
  return downloads_for_another_thread(call) && reads_few_values(*queued_by(call).front());
}

interval finding_context::staging_before(const operation& upload) const {
  constexpr std::int64_t slowest_bytes_per_ns = 2;
  constexpr std::int64_t fastest_bytes_per_ns = 40;
  const auto after = std::ranges::upper_bound(split.starved, upload.start, {}, &interval::end);
  if (upload.kind != operation::type::upload || upload.is_pageable() ||
      after == split.starved.begin())
    return {};
  const interval spell = *std::prev(after);
  const auto next_work = std::ranges::lower_bound(working, spell.end, {}, &interval::start);
  if (next_work == working.end() || next_work->start != upload.start ||
      spell.length() < upload.bytes / fastest_bytes_per_ns)
    return {};
  return {std::max(spell.start, spell.end - upload.bytes / slowest_bytes_per_ns), spell.end};
}

void finding_context::add_times_of(const operation& copy, std::vector<interval>& places) const {
  places.push_back(selection.copy_time(copy));
  if (const interval staging = staging_before(copy); staging.length() > 0)
    places.push_back(staging);
}

std::int64_t finding_context::tracing_ns() const {
  if (steady == nullptr || steady->timed_steps_ns.empty()) return tracing_ns_per_operation;
  return std::max<std::int64_t>(steady->length_ns() - steady->untraced_ns(), 0) /
         static_cast<std::int64_t>(steady->operations);
}

void finding_context::claim(const finding& finding) {
  for (const api_call* call : finding.calls) claimed_[index_of(*call)] = true;
}

finding at_places(std::string id, std::vector<interval> places, std::string label,
                  std::string message) {
  places = merged(std::move(places));
  const double cost_ms = base::in_ms(total_length(places));
  return {std::move(id), cost_ms, std::move(message), std::move(label), std::move(places)};
}

std::string_view usual_name(const std::vector<const api_call*>& calls) {
  std::map<std::string_view, std::size_t> counts;
  for (const api_call* call : calls) ++counts[call->name];
  return counts.empty() ? "" : greatest(counts)->first;
}

}  // namespace ferry::trace
