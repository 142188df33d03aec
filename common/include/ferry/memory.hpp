/// @file
/// Move-only owners of device, pinned, mapped and registered memory.
///
/// None initializes its elements. An empty one makes no CUDA call. Each must outlive the copies
/// and kernels that use it, and releasing one may wait for all work on the device.
///
/// A buffer owns its elements, as a `std::vector` does, so a `const` buffer is for reading only.
/// Read it through the functions whose names start with `const_`. Define `FERRY_STRICT_CONST` to
/// have the compiler refuse `data()`, `span()` and `on_device()` on a `const` buffer.
#pragma once

#include <cstddef>
#include <ferry/detail/deprecated.hpp>
#include <ferry/detail/owner.hpp>
#include <ferry/device_span.hpp>
#include <ferry/error.hpp>
#include <span>

namespace ferry {
namespace detail {

template <class T>
device_span<T> device_view(std::span<T> host) {
  void* mapped = nullptr;
  if (!host.empty()) {
    FERRY_CHECK(
        cudaHostGetDevicePointer(&mapped, const_cast<std::remove_const_t<T>*>(host.data()), 0));
  }
  return {static_cast<T*>(mapped), host.size()};
}

}  // namespace detail

/// Memory on the current device, from `cudaMalloc`.
template <class T>
class device_buffer {
 public:
  /// An empty buffer.
  device_buffer() = default;
  /// Allocates `count` elements.
  /// @throws cuda_error if the device has no room.
  explicit device_buffer(std::size_t count) {
    void* memory = nullptr;
    if (count > 0) FERRY_CHECK(cudaMalloc(&memory, detail::bytes_for<T>(count)));
    memory_ = owner(memory, count);
  }

  /// The first element's address on the GPU.
  [[nodiscard]] T* data() FERRY_CONST_UNLESS_STRICT noexcept {
    return static_cast<T*>(memory_.get());
  }
  /// The same address, for reading only.
  [[nodiscard]] const T* const_data() const noexcept { return static_cast<T*>(memory_.get()); }
  /// The number of elements.
  [[nodiscard]] std::size_t size() const noexcept { return memory_.size(); }
  /// The number of bytes.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size() * sizeof(T); }
  /// A view of all the elements.
  [[nodiscard]] device_span<T> span() FERRY_CONST_UNLESS_STRICT noexcept {
    return {data(), size()};
  }
  /// The same view, for reading only.
  [[nodiscard]] device_span<const T> const_span() const noexcept { return {const_data(), size()}; }

 private:
  using owner = detail::owner<void*, cudaFree>;
  owner memory_;
};

/// Page-locked host memory, from `cudaHostAlloc`: a copy engine reads and writes it directly.
/// Making one costs far more than copying it once, so make it once and keep it.
template <class T>
class pinned_buffer {
 public:
  /// An empty buffer.
  pinned_buffer() = default;
  /// Allocates `count` elements, with `cudaHostAlloc`'s `flags`.
  /// @throws cuda_error if the system will not lock that much memory.
  explicit pinned_buffer(std::size_t count, unsigned flags = cudaHostAllocDefault) {
    void* memory = nullptr;
    if (count > 0) FERRY_CHECK(cudaHostAlloc(&memory, detail::bytes_for<T>(count), flags));
    memory_ = owner(memory, count);
  }

  /// The first element's address on the host.
  [[nodiscard]] T* data() FERRY_CONST_UNLESS_STRICT noexcept {
    return static_cast<T*>(memory_.get());
  }
  /// The same address, for reading only.
  [[nodiscard]] const T* const_data() const noexcept { return static_cast<T*>(memory_.get()); }
  /// The number of elements.
  [[nodiscard]] std::size_t size() const noexcept { return memory_.size(); }
  /// The number of bytes.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size() * sizeof(T); }
  /// A view of all the elements, for the host.
  [[nodiscard]] std::span<T> span() FERRY_CONST_UNLESS_STRICT noexcept { return {data(), size()}; }
  /// The same view, for reading only.
  [[nodiscard]] std::span<const T> const_span() const noexcept { return {const_data(), size()}; }

 private:
  using owner = detail::owner<void*, cudaFreeHost>;
  owner memory_;
};

/// Pinned host memory that kernels read and write in place. Every access crosses the link.
template <class T>
class mapped_buffer : public pinned_buffer<T> {
 public:
  /// An empty buffer.
  mapped_buffer() = default;
  /// Allocates and maps `count` elements.
  /// @throws cuda_error if the system will not lock that much memory.
  explicit mapped_buffer(std::size_t count) : pinned_buffer<T>(count, cudaHostAllocMapped) {}

  /// The same elements, as kernels address them.
  [[nodiscard]] device_span<T> on_device() FERRY_CONST_UNLESS_STRICT {
    return detail::device_view(this->span());
  }
  /// The same view, for reading only.
  [[nodiscard]] device_span<const T> const_on_device() const {
    return detail::device_view(this->const_span());
  }
};

/// Pins memory that someone else allocated, with `cudaHostRegister`, and unpins it when destroyed.
/// The memory must neither move nor be freed until then: a `std::vector` must not grow.
/// It does not own the elements, so `T` alone says whether they are `const`, as in a `std::span`.
template <class T>
class registered_memory {
 public:
  /// Pins nothing.
  registered_memory() = default;
  /// Pins and maps `memory`, whose pages must be writable even if `T` is const.
  /// @throws cuda_error if part of it is already pinned, or the system refuses.
  explicit registered_memory(std::span<T> memory) {
    if (memory.empty()) return;
    void* start = const_cast<std::remove_const_t<T>*>(memory.data());
    FERRY_CHECK(cudaHostRegister(start, memory.size_bytes(), cudaHostRegisterMapped));
    memory_ = owner(start, memory.size());
  }

  /// The pinned elements, for the host.
  [[nodiscard]] std::span<T> span() const noexcept {
    return {static_cast<T*>(memory_.get()), memory_.size()};
  }
  /// The same elements, as kernels address them.
  [[nodiscard]] device_span<T> on_device() const { return detail::device_view(span()); }

 private:
  using owner = detail::owner<void*, cudaHostUnregister>;
  owner memory_;
};

}  // namespace ferry
