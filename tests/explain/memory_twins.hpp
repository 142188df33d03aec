// Programs that obtain memory, or copy it, in a costly way.
#pragma once

#include <cuda.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <thread>

#include "kit.hpp"

// A function that looks after its own device memory is called for every request.
inline void allocate_each_call(bool mended) {
  buffers kept(megabyte_of_ints);
  const work timed;
  for (int request = 0; request < 60; ++request) {
    int* device = kept.device.data();
    if (!mended) FERRY_CHECK(cudaMalloc(&device, 4 * kept.bytes()));
    FERRY_CHECK(cudaMemcpy(device, kept.host.data(), kept.bytes(), cudaMemcpyHostToDevice));
    step(device, kept.count);
    if (!mended) FERRY_CHECK(cudaFree(device));
  }
}

// Each request has a result to wait for, so only the pool is at fault.
inline void default_pool(bool mended) {
  cudaMemPool_t pool = nullptr;
  FERRY_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  std::uint64_t threshold = mended ? UINT64_MAX : 0;
  FERRY_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  const ferry::stream stream;
  buffers result(4096);
  const work timed;
  for (int request = 0; request < 30; ++request) {
    int* scratch = nullptr;
    FERRY_CHECK(cudaMallocAsync(&scratch, 48'000'000, stream.get()));
    stay_busy<<<1, 32, 0, stream.get()>>>(1'500'000);
    FERRY_CHECK(cudaMemcpyAsync(result.host.data(), result.device.data(), result.bytes(),
                                cudaMemcpyDeviceToHost, stream.get()));
    FERRY_CHECK(cudaFreeAsync(scratch, stream.get()));
    stream.synchronize();
  }
}

// Four threads, each in its own default stream.
inline void threads_allocate(bool mended) {
  buffers kept(4 * megabyte_of_ints);
  const work timed;
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (std::size_t thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, thread] {
      for (int request = 0; request < 15; ++request) {
        int* device = kept.device.data() + thread * megabyte_of_ints;
        if (!mended) FERRY_CHECK(cudaMalloc(&device, kept.bytes()));
        step(device, megabyte_of_ints, cudaStreamPerThread);
        if (!mended) FERRY_CHECK(cudaFree(device));
      }
    });
  }
}

// A library's vector is "optimized" through a fresh pinned buffer.
inline void pin_each_call(bool mended) {
  buffers kept(8 * megabyte_of_ints);
  const std::vector<int> owned(kept.count, 1);
  const work timed;
  for (int frame = 0; frame < 8; ++frame) {
    int* staging = kept.host.data();
    if (!mended) FERRY_CHECK(cudaMallocHost(&staging, kept.bytes()));
    std::memcpy(staging, owned.data(), kept.bytes());
    FERRY_CHECK(cudaMemcpy(kept.device.data(), staging, kept.bytes(), cudaMemcpyHostToDevice));
    if (!mended) FERRY_CHECK(cudaFreeHost(staging));
  }
}

inline void pageable_frames(bool mended) {
  std::vector<int> frame(16 * megabyte_of_ints, 1);
  const std::size_t bytes = frame.size() * sizeof(int);
  ferry::device_buffer<int> device(frame.size());
  const work timed;
  if (mended) FERRY_CHECK(cudaHostRegister(frame.data(), bytes, cudaHostRegisterDefault));
  for (int each = 0; each < 20; ++each) {
    FERRY_CHECK(cudaMemcpy(device.data(), frame.data(), bytes, cudaMemcpyHostToDevice));
    step(device.data(), frame.size());
  }
  if (mended) FERRY_CHECK(cudaHostUnregister(frame.data()));
}

// Each result goes into a new array, whose pages nothing has touched.
inline void fresh_pages(bool mended) {
  buffers kept(16 * megabyte_of_ints);
  const work timed;
  for (int each = 0; each < 8; ++each) {
    step(kept.device.data(), kept.count);
    void* result = mended ? kept.host.data()
                          : ::mmap(nullptr, kept.bytes(), PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    FERRY_CHECK(cudaMemcpy(result, kept.device.data(), kept.bytes(), cudaMemcpyDeviceToHost));
    if (!mended) ::munmap(result, kept.bytes());
  }
}

// A cache is loaded with one copy for each block. Mended, by a batch where the toolkit has them.
inline void block_by_block(bool mended) {
  constexpr std::size_t blocks = 1500;
  constexpr std::size_t block_ints = 746;
  buffers cache(2 * blocks * block_ints);
  const ferry::stream stream;
  std::vector<void*> to;
  std::vector<const void*> from;
  const std::vector<std::size_t> sizes(blocks, block_ints * sizeof(int));
  for (std::size_t block = 0; block < blocks; ++block) {
    to.push_back(cache.device.data() + block * block_ints);
    from.push_back(cache.host.data() + 2 * block * block_ints);
  }
  const work timed;
  if (mended) {
#if CUDART_VERSION >= 13000
    cudaMemcpyAttributes in_order{};
    in_order.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    FERRY_CHECK(
        cudaMemcpyBatchAsync(to.data(), from.data(), sizes.data(), blocks, in_order, stream.get()));
#else
    FERRY_CHECK(cudaMemcpy2DAsync(to[0], sizes[0], from[0], 2 * sizes[0], sizes[0], blocks,
                                  cudaMemcpyHostToDevice, stream.get()));
#endif
    return;
  }
  for (std::size_t block = 0; block < blocks; ++block) {
    FERRY_CHECK(cudaMemcpyAsync(to[block], from[block], sizes[block], cudaMemcpyHostToDevice,
                                stream.get()));
  }
}

template <class Function>
Function* from_library(const char* library, const char* name) {
  return reinterpret_cast<Function*>(::dlsym(::dlopen(library, RTLD_NOW), name));
}

// A tile of an image goes up row by row, through the driver API. Mended, by one 2D copy.
inline void driver_rows(bool mended) {
  constexpr std::size_t rows = 400;
  constexpr std::size_t row_ints = 512;
  constexpr std::size_t row_bytes = row_ints * sizeof(int);
  buffers image(2 * rows * row_ints);
  auto* copy = from_library<decltype(cuMemcpyHtoD)>("libcuda.so.1", "cuMemcpyHtoD_v2");
  auto* copy_2d = from_library<decltype(cuMemcpy2D)>("libcuda.so.1", "cuMemcpy2D_v2");
  const auto tile = reinterpret_cast<CUdeviceptr>(image.device.data());
  const auto check = [](CUresult result) { FERRY_CHECK(static_cast<cudaError_t>(result)); };
  const work timed;
  if (mended) {
    CUDA_MEMCPY2D all;
    std::memset(&all, 0, sizeof all);
    all.srcMemoryType = CU_MEMORYTYPE_HOST;
    all.srcHost = image.host.data();
    all.srcPitch = 2 * row_bytes;
    all.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    all.dstDevice = tile;
    all.dstPitch = all.WidthInBytes = row_bytes;
    all.Height = rows;
    return check(copy_2d(&all));
  }
  for (std::size_t row = 0; row < rows; ++row)
    check(copy(tile + row * row_bytes, image.host.data() + 2 * row * row_ints, row_bytes));
}
