// Writes the trace of a program with one thread of its own, for unit tests of the analysis.
// Times are microseconds.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "explain/explanation.hpp"

namespace ferry::test {

class made_up_program {
 public:
  void compute(std::int64_t length) { host_ += length; }

  void call(const std::string& name, std::int64_t length) { call_until(name, host_ + length); }

  void launch(const std::string& kernel, std::int64_t length) {
    call("cudaLaunchKernel", quick_call);
    queue("kernel", length, "0\t" + kernel + "\t1");
  }

  // As the first launch of a kernel does.
  void load_kernel(std::int64_t length) {
    lines_ += fmt::format("once\t{}000\t{}000\t1\tload\n", host_, host_ + length);
    compute(length);
  }

  // From pinned memory, at 10 GB/s. Equal `contents` stand for equal bytes.
  void upload(std::int64_t bytes, std::int64_t contents, std::int64_t destination = 1) {
    call("cudaMemcpyAsync", quick_call);
    queue("upload", bytes / 10'000 + 1, fmt::format("{}\tpinned", bytes));
    lines_ += fmt::format("buffers\t{0}\t{1}\t2\ncontents\t{0}\t{2}\n", calls_, destination << 32U,
                          contents);
  }

  // In a non-blocking stream of its own, so it starts at once.
  void upload_beside(std::int64_t bytes) {
    call("cudaMemcpyAsync", quick_call);
    lines_ += fmt::format("non-blocking\t8\nupload\t{}000\t{}000\t{}\t8\t{}\tpinned\n", host_,
                          host_ + bytes / 10'000, calls_, bytes);
  }

  void copy_on_gpu(std::int64_t bytes) {
    call("cudaMemcpyAsync", quick_call);
    queue("local-copy", 1, fmt::format("{}\tdevice", bytes));
  }

  void wait() { call_until("cudaStreamSynchronize", std::max(host_, gpu_) + quick_call); }

  void read_value() { read_bytes(4); }

  void read_bytes(std::int64_t bytes) {
    call("cudaMemcpyAsync", quick_call);
    queue("download", 2, fmt::format("{}\tpinned", bytes));
    wait();
  }

  // As CuPy does it: the copy is to pageable memory, so it waits, and the wait after it need not.
  void read_value_in_the_copy() {
    call_until("cudaMemcpyAsync", std::max(host_, gpu_) + quick_call);
    lines_ +=
        fmt::format("download\t{}000\t{}000\t{}\t7\t4\tpageable\n", host_ - 4, host_ - 2, calls_);
    wait();
  }

  // As JAX does it: the host waits at `line` of a helper, in no call, while a framework's thread
  // copies. It is sampled `sampled_after` that thread's call, and during the wait if that is long.
  void read_value_in_another_thread(int line, std::int64_t sampled_after) {
    const std::int64_t start = gpu_ + 30;
    if (start - host_ > 200) sample((host_ + start) / 2, 3700, "helper", line, 1);
    lines_ += fmt::format(
        "call\t{0}000\t{1}000\t{2}\t2\tcuMemcpyDtoHAsync\n"
        "download\t{1}000\t{3}000\t{2}\t8\t4\tpinned\n",
        start, start + quick_call, ++calls_, start + quick_call + 2);
    sample(start + quick_call + sampled_after, 3700, "helper", line, 1);
    host_ = start + 250;
  }

  // `memory` is "device" or "pinned".
  void allocate_and_free(const std::string& memory, std::int64_t length) {
    const bool pinned = memory == "pinned";
    call_until(pinned ? "cudaFreeHost" : "cudaFree", std::max(host_, gpu_) + length / 2);
    lines_ += fmt::format("release\t{}000\t{}\t4096\t{}\n", host_ - 1, calls_, memory);
    call(pinned ? "cudaMallocHost" : "cudaMalloc", length / 2);
    lines_ += fmt::format("obtain\t{}000\t{}\t4096\t{}\n", host_ - 1, calls_, memory);
  }

  // The tracer only counts so many launches, over that time.
  void rest(std::int64_t length, std::int64_t launches) {
    lines_ += fmt::format("rest\t{}000\t{}000\t{}\n", host_, host_ + length, launches);
    host_ += length;
  }

  // The host computes, and is sampled meanwhile at a line of `function`, called from step().
  void compute_at(std::int64_t length, const std::string& function, int line, int calling_line) {
    sample(host_ + length / 2, length, function, line, calling_line);
    compute(length);
  }

  // The calls from now on are made at that line.
  void go_to(const std::string& file, int line) {
    sites_ += fmt::format("site\t{}\tstep\t{}\t{}\t\n", ++stack_, file, line);
  }

  void save(const fs::path& file) {
    wait();
    const auto with_count = [](const std::string& text, const char* last) {
      return fmt::format("{}{}\t{}\n", text, last, std::ranges::count(text, '\n'));
    };
    base::replace_file(
        file,
        with_count("ferry-run\t1\ncommand\tapp\t\n" +
                       with_count("ferry-trace\t1\nprocess\t1\t1\tapp\n" + lines_, "end") + sites_,
                   "end-of-run"));
  }

  explain::explanation explained(const explain::explain_request& request = {}) {
    const base::scratch_folder scratch;
    save(scratch.path() / "run");
    return explain::explain_run(scratch.path() / "run", request, {});
  }

 private:
  static constexpr std::int64_t quick_call = 4;

  void call_until(const std::string& name, std::int64_t end) {
    lines_ += fmt::format("call\t{}000\t{}000\t{}\t1\t{}\n", host_, end, ++calls_, name);
    if (stack_ > 0) lines_ += fmt::format("from\t{0}\t{1}\t{2}000\t{2}000\n", calls_, stack_, end);
    host_ = end + 1;
  }

  void sample(std::int64_t time, std::int64_t stands_for, const std::string& function, int line,
              int calling_line) {
    sites_ += fmt::format("site\t{0}\tstep\tapp.py\t{1}\t\nsite\t{0}\t{2}\tapp.py\t{3}\t\n",
                          ++sampled_stack_, calling_line, function, line);
    lines_ +=
        fmt::format("tracing\t{0}000\t{0}000\t1\t{1}\t{2}000\n", time, sampled_stack_, stands_for);
  }

  void queue(const char* kind, std::int64_t length, const std::string& rest) {
    const std::int64_t start = std::max(gpu_, host_);
    gpu_ = start + length;
    lines_ += fmt::format("{}\t{}000\t{}000\t{}\t7\t{}\n", kind, start, gpu_, calls_, rest);
  }

  std::string lines_;
  std::string sites_;
  std::int64_t host_ = 1;
  std::int64_t gpu_ = 1;
  std::int64_t calls_ = 0;
  int stack_ = 0;
  int sampled_stack_ = 1'000'000;
};

}  // namespace ferry::test
