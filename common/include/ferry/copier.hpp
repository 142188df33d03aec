/// @file
/// Copies between ordinary host memory and a device, staged by several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>  // unused, but programs have had it from here since 0.1.0
#include <cstddef>
#include <ferry/copier_options.hpp>
#include <ferry/detail/cpu_allowance.hpp>
#include <ferry/detail/cuda_link.hpp>
#include <ferry/detail/long_uploads.hpp>
#include <ferry/detail/pulled_uploads.hpp>
#include <ferry/detail/staging.hpp>
#include <ferry/memory.hpp>
#include <ferry/stream.hpp>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace ferry {
namespace detail {

// What one direction has to itself.
struct copier_lane {
  explicit copier_lane(store_kind stores) : queue(stores) {}

  piece_queue queue;
  std::mutex turn;  // held by the thread that leads a copy; guards all that follows
  bool tried_pinning = false;
  pinned_buffer<std::byte> ring;
  std::size_t ring_offset = 0;  // where the last copy ended
  long_uploads long_copies;
  std::map<int, cuda_link> links;  // by device
};

}  // namespace detail

/// The way that a copy took.
enum class copy_route {
  direct,  ///< One call of the runtime: it was small or already pinned, or the copier fell back.
  staged   ///< Through the pinned ring.
};

/// Moves memory that you do not own, such as a library's `std::vector`, without pinning it.
///
/// Make one and keep it: its first large copy each way pins half of its ring. Several threads may
/// use it at once, for any device. An upload and a download then run together, and staged copies
/// in one direction take turns. Its threads have the affinity of the thread that made it, and
/// sleep between copies. Destroy it before `cudaDeviceReset`, and do not use it across a `fork`.
class copier {
 public:
  /// Starts the threads. Makes no CUDA call.
  /// @throws std::invalid_argument if `options` cannot be met.
  explicit copier(const copier_options& options = {})
      : options_(settled(options)),
        up_(options.stores),
        down_(options.stores),
        workers_(options_.threads - 1, options.linger, {&up_.queue, &down_.queue, &pull_queue_}) {}

  /// Makes uploads to the current device faster, by loading a small kernel that fetches each piece
  /// as soon as it is staged. Call it at start-up, and not while any stream is capturing a graph:
  /// like the loading of any kernel, it waits for all the work on the device.
  /// @returns "" if the kernel is loaded, or else why not. Uploads then go on without it.
  std::string load_kernel() try {
    const std::scoped_lock lock(up_.turn);
    int device = 0;
    FERRY_CHECK(cudaGetDevice(&device));
    if (pulling_) return device == pulling_device_ ? "" : "it is loaded for another device";
    if (std::string obstacle = detail::obstacle_to_pulling(device); !obstacle.empty())
      return obstacle;
    if (threads() == 1 || !has_ring(up_)) return fallback_reason();
    if (up_.ring.size() < detail::pulled_uploads::ring_bytes_for(threads()))
      return "the ring is too small for so many threads";
    pulling_.emplace(up_.ring.span(), pull_queue_, workers_, options_.stores);
    pulling_device_ = device;
    return "";
  } catch (const cuda_error& error) {
    return error.what();
  }

  /// Copies `source` to the device after the earlier work in `stream`, and returns once it has
  /// arrived. `source` must be ready at the call, and may be reused as soon as this returns.
  /// `stream` must not be capturing a graph. Leaving it out is deprecated, and means stream 0.
  /// @throws std::invalid_argument if the sizes differ; nothing is then copied.
  /// @throws cuda_error if the copy or that earlier work fails; `destination` is then unspecified.
  template <class T>
  copy_route upload(std::span<const std::type_identity_t<T>> source, device_span<T> destination,
                    stream_view stream = detail::left_out_stream<T>{}) {
    static_assert(!std::is_const_v<T>, "the destination must be writable");
    return copy(destination, source, cudaMemcpyHostToDevice, stream);
  }

  /// Copies `source` to the host after the earlier work in `stream`, and returns once it has
  /// arrived. `stream` must not be capturing a graph. Leaving it out is deprecated.
  /// @throws std::invalid_argument if the sizes differ; nothing is then copied.
  /// @throws cuda_error if the copy or that earlier work fails; `destination` is then unspecified.
  template <class T>
  copy_route download(device_span<T> source, std::span<std::remove_const_t<T>> destination,
                      stream_view stream = detail::left_out_stream<T>{}) {
    return copy(destination, source, cudaMemcpyDeviceToHost, stream);
  }

  /// The threads that stage a copy, the caller's among them.
  [[nodiscard]] std::size_t threads() const noexcept { return workers_.size() + 1; }
  /// How many uploads the kernel has carried from start to end. See load_kernel().
  [[nodiscard]] std::size_t pulled_uploads() const noexcept { return pulled_uploads_; }
  /// The stores that uploads use: `measured` until that trial is over. A very long upload may use
  /// ordinary ones instead.
  [[nodiscard]] store_kind upload_stores() const noexcept { return up_.queue.stores(); }
  /// The same for downloads.
  [[nodiscard]] store_kind download_stores() const noexcept { return down_.queue.stores(); }

  /// Why large copies are left to the runtime, or "" if nothing has made them so. They are then
  /// just as exact, at `cudaMemcpy`'s speed.
  [[nodiscard]] std::string fallback_reason() const {
    const std::scoped_lock lock(refusal_mutex_);
    if (!refusal_.empty()) return "the ring could not be pinned: " + refusal_;
    return threads() == 1 ? "there is only one thread to stage with" : "";
  }

 private:
  static copier_options settled(copier_options options) {
    if (options.piece_bytes == 0 || options.ring_bytes / 2 < options.piece_bytes) {
      throw std::invalid_argument(
          "ferry::copier: the ring must hold two pieces, of a byte or more");
    }
    const std::vector<store_kind> kinds = detail::available_stores();
    if (options.stores != store_kind::measured &&
        std::find(kinds.begin(), kinds.end(), options.stores) == kinds.end()) {
      throw std::invalid_argument("ferry::copier: this CPU lacks that kind of store");
    }
    if (options.threads == 0) options.threads = std::min<std::size_t>(detail::cpu_allowance(), 12);
    return options;
  }

  template <class To, class From>
  copy_route copy(To to, From from, cudaMemcpyKind kind, stream_view stream) {
    static_assert(std::is_trivially_copyable_v<std::remove_pointer_t<decltype(to.data())>>,
                  "a GPU copies bytes and runs no constructor");
    if (to.size() != from.size()) {
      throw std::invalid_argument("ferry::copier: the source has " + std::to_string(from.size()) +
                                  " elements, and the destination " + std::to_string(to.size()));
    }
    return copy_bytes(reinterpret_cast<std::byte*>(to.data()),
                      reinterpret_cast<const std::byte*>(from.data()), to.size_bytes(), kind,
                      stream);
  }

  copy_route copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes,
                        cudaMemcpyKind kind, stream_view stream) {
    const std::byte* host = kind == cudaMemcpyHostToDevice ? from : to;
    const bool worth_staging = bytes > options_.direct_bytes && threads() > 1 &&
                               detail::attributes_of(host).type == cudaMemoryTypeUnregistered;
    if (worth_staging && try_staging(to, from, bytes, kind, stream)) return copy_route::staged;

    const cudaError_t queued =
        bytes == 0 ? cudaSuccess : cudaMemcpyAsync(to, from, bytes, kind, stream.get());
    // The runtime refuses a range that starts in pinned memory and runs out of it.
    if (queued == cudaErrorInvalidValue && detail::attributes_of(host).type == cudaMemoryTypeHost) {
      static_cast<void>(cudaGetLastError());
      if (try_staging(to, from, bytes, kind, stream)) return copy_route::staged;
    }
    detail::check(queued, "cudaMemcpyAsync", __FILE__, __LINE__);
    stream.synchronize();
    return copy_route::direct;
  }

  // Returns false, with nothing copied, if there is no ring or the far end is not device memory.
  bool try_staging(std::byte* to, const std::byte* from, std::size_t bytes, cudaMemcpyKind kind,
                   stream_view stream) {
    workers_.wake();  // first, because that takes them as long as a few megabytes do
    const bool uploading = kind == cudaMemcpyHostToDevice;
    const cudaPointerAttributes target = detail::attributes_of(uploading ? to : from);
    if (target.type == cudaMemoryTypeUnregistered) return false;
    // Before taking a turn, so that one caller's long kernel keeps no other caller waiting.
    stream.synchronize();

    detail::copier_lane& own = uploading ? up_ : down_;
    const std::scoped_lock lock(own.turn);
    const detail::device_scope scope(target.device);
    if (!has_ring(own)) return false;
    const auto send_from = [&](std::size_t offset) {
      send_batches(to + offset, from + offset, bytes - offset, kind, target.device);
    };
    const bool may_pull = uploading && pulling_ && target.type == cudaMemoryTypeDevice &&
                          target.device == pulling_device_;
    if (!may_pull) {
      send_from(0);
    } else if (pulling_->upload({from, bytes}, to, send_from)) {
      ++pulled_uploads_;
    }
    return true;
  }

  // The caller has the lane's turn.
  void send_batches(std::byte* to, const std::byte* from, std::size_t bytes, cudaMemcpyKind kind,
                    int device) {
    const bool uploading = kind == cudaMemcpyHostToDevice;
    detail::copier_lane& own = uploading ? up_ : down_;
    detail::cuda_link& link = own.links[device];
    link.aim(uploading ? to : const_cast<std::byte*>(from), kind);
    const detail::staging_plan plan(bytes, options_.piece_bytes, own.ring.size(), own.ring_offset);
    own.ring_offset = plan.place_in_ring(bytes);
    const bool chooses = uploading && options_.stores == store_kind::measured &&
                         bytes / own.ring.size() >= detail::long_uploads::fewest_laps;
    const host_timer timer;
    detail::stage({.plan = plan,
                   .ring = own.ring.data(),
                   .source = uploading ? from : nullptr,
                   .destination = uploading ? nullptr : to,
                   .through_cache = chooses && own.long_copies.prefer_cache()},
                  own.queue, workers_, link);
    if (chooses) own.long_copies.record(static_cast<double>(bytes) / timer.elapsed().count());
  }

  // A refusal is final: asking again would make every copy pay for the attempt.
  bool has_ring(detail::copier_lane& own) {
    if (!std::exchange(own.tried_pinning, true)) {
      try {
        own.ring = pinned_buffer<std::byte>(options_.ring_bytes / 2, cudaHostAllocPortable);
      } catch (const cuda_error& error) {
        const std::scoped_lock lock(refusal_mutex_);
        refusal_ = error.what();
      }
    }
    return own.ring.size() > 0;
  }

  copier_options options_;
  detail::copier_lane up_;
  detail::copier_lane down_;
  detail::pull_queue pull_queue_;
  std::optional<detail::pulled_uploads> pulling_;  // guarded by up_.turn, as is its device
  int pulling_device_ = 0;
  std::atomic<std::size_t> pulled_uploads_ = 0;
  mutable std::mutex refusal_mutex_;
  std::string refusal_;
  detail::worker_pool workers_;  // last, so that its threads end before what they use does
};

}  // namespace ferry
