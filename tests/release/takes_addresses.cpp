// Release 0.1.0 overloaded none of these functions, so a program could pass them on by name, as to
// std::async or std::mem_fn. A new overload of one would make that ambiguous.
#include <ferry/copier.hpp>
#include <ferry/event_timer.hpp>
#include <ferry/link.hpp>
#include <ferry/memory.hpp>
#include <ferry/stream.hpp>
#include <tuple>

using namespace ferry;

template <class Buffer>
constexpr std::tuple of_buffer{&Buffer::data, &Buffer::span, &Buffer::size, &Buffer::size_bytes};

auto addresses() {
  return std::tuple{
      of_buffer<device_buffer<int>>,
      of_buffer<pinned_buffer<int>>,
      of_buffer<mapped_buffer<int>>,
      &mapped_buffer<int>::on_device,
      std::tuple{&registered_memory<int>::span, &registered_memory<int>::on_device},
      std::tuple{&stream::get, &stream::synchronize, &stream_view::get, &stream_view::synchronize},
      std::tuple{&event::get, &event::record, &event::hold, &event::synchronize},
      std::tuple{&event_timer::start, &event_timer::stop, &event_timer::elapsed},
      std::tuple{&copier::upload<int>, &copier::download<int>, &copier::threads},
      std::tuple{&copier::upload_stores, &copier::download_stores, &copier::fallback_reason},
      &measure_link};
}

// They also keep their types.
int* (device_buffer<int>::*data)() const noexcept = &device_buffer<int>::data;
std::span<int> (pinned_buffer<int>::*span)() const noexcept = &pinned_buffer<int>::span;
void (event::*record)(stream_view) const = &event::record;
