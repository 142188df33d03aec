/// @file
/// Move-only owners of streams and events.
#pragma once

#include <ferry/detail/deprecated.hpp>
#include <ferry/detail/owner.hpp>
#include <ferry/error.hpp>

namespace ferry {

/// Names a stream without owning it.
class stream_view {
 public:
  /// Stream 0, the default stream.
  constexpr stream_view() = default;
  /// Names `handle`, which must outlive the view.
  constexpr stream_view(cudaStream_t handle) noexcept : handle_(handle) {}

  /// The handle, for runtime calls and launches.
  [[nodiscard]] constexpr cudaStream_t get() const noexcept { return handle_; }
  /// Blocks until all work in the stream has finished.
  /// @throws cuda_error if any of that work failed.
  void synchronize() const { FERRY_CHECK(cudaStreamSynchronize(handle_)); }

 private:
  cudaStream_t handle_ = nullptr;
};

namespace detail {

// A default argument, stream 0, that warns when it is used. An overload without the stream would
// break programs that take the function's address, as for std::async. A template passes its own
// parameter as `Caller`, so that the warning waits for the call.
template <class Caller = void>
struct left_out_stream {
  FERRY_DEPRECATED("name the stream that the work is in, or ferry::stream::zero")
  operator stream_view() const noexcept { return {}; }
};

}  // namespace detail

/// A queue of GPU work on the current device. Destroying it does not wait for that work.
class stream {
 public:
  /// Stream 0, the default stream, where launches and copies go if they name no stream.
  static constexpr stream_view zero{};

  /// Makes a stream. By default it neither waits for stream 0 nor holds it up.
  explicit stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t handle = nullptr;
    FERRY_CHECK(cudaStreamCreateWithFlags(&handle, flags));
    handle_ = owner(handle);
  }

  /// The handle, for runtime calls and launches.
  [[nodiscard]] cudaStream_t get() const noexcept { return handle_.get(); }
  /// A view, valid while this stream lives.
  operator stream_view() const noexcept { return get(); }
  /// Blocks until all work in the stream has finished.
  /// @throws cuda_error if any of that work failed.
  void synchronize() const { stream_view(get()).synchronize(); }

 private:
  using owner = detail::owner<cudaStream_t, cudaStreamDestroy>;
  owner handle_;
};

/// A place in a stream, which the host or another stream can wait for.
class event {
 public:
  /// Makes an event. Pass `cudaEventDisableTiming` for a cheaper one that only orders work.
  explicit event(unsigned flags = cudaEventDefault) {
    cudaEvent_t handle = nullptr;
    FERRY_CHECK(cudaEventCreateWithFlags(&handle, flags));
    handle_ = owner(handle);
  }

  /// The handle, for runtime calls.
  [[nodiscard]] cudaEvent_t get() const noexcept { return handle_.get(); }
#pragma GCC diagnostic push  // the warning is for the caller
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  /// Marks the end of the work now in `where`. Does not block. Leaving `where` out is deprecated,
  /// and means stream 0, which does not wait for the work in a ferry::stream.
  void record(stream_view where = detail::left_out_stream<>{}) const {
    FERRY_CHECK(cudaEventRecord(get(), where.get()));
  }
#pragma GCC diagnostic pop
  /// Makes later work in `waiting` wait for the marked place. Does not block the host.
  void hold(stream_view waiting) const {
    FERRY_CHECK(cudaStreamWaitEvent(waiting.get(), get(), 0));
  }
  /// Blocks until the GPU has reached the marked place.
  /// @throws cuda_error if the work before it failed.
  void synchronize() const { FERRY_CHECK(cudaEventSynchronize(get())); }

 private:
  using owner = detail::owner<cudaEvent_t, cudaEventDestroy>;
  owner handle_;
};

}  // namespace ferry
