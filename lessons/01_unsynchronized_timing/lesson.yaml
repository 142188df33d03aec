format: 1
title: Unsynchronized timing
minutes: 20
symptoms:
  - My copy is slower than my kernel
  - A tiny download takes milliseconds
  - Adding a synchronize made my program slow
story: >
  You put a timer around a long kernel, and another around the download of its result: 746 ints,
  about 3 kB. Then you go looking for the slow part.
task: Make run_and_time() report the true time of the kernel and of the download.
question:
  text: Suppose that the kernel computes for about 10 ms, and 3 kB crosses the link in microseconds. What will the two timers say?
  choices:
    - The kernel takes about 10 ms, and the download next to nothing.
    - The kernel takes next to nothing, and the download about 10 ms.
    - Both take about 10 ms.
  answer: 2
  because: >
    A launch only queues the kernel, so the first timer stops at once. cudaMemcpy has to wait for
    the kernel's result, so the second timer gets the kernel's time.
fault:
  text: What is the fault?
  choices:
    - The first timer stops before the kernel has run.
    - The download is slow, because its destination is pageable.
    - The launch holds the host until the kernel ends.
  answer: 1
  because: >
    The launch is over at once, and the host then sits in cudaMemcpy for the whole kernel. The copy
    itself is the sliver at the end.
hints:
  - Look at the timeline. Where is the host while the kernel runs, and which timer is running then?
  - A launch returns as soon as the kernel is queued. The host must wait for the GPU before it reads the clock, not after.
  - cudaDeviceSynchronize() blocks until the GPU has finished. Or let the GPU read its own clock, with cudaEventRecord().
teaches: copy-waits-for-kernel
starter_fails: [kernel-time, download-time]
checks:
  - id: kernel-time
    kind: agreement
    step: job
    of: the kernel
    reported: reported_kernel_ms
    truth: trace-kernel
    harness: kernel_ms
    within: 0.1
    or_within_ms: 0.05
    repetitions: 0.75
    advice: The clock must start before the launch, stop after the kernel has finished, and be read in milliseconds.
    reason: >
      A clock adds the launch and the wait, under a twentieth of the shortest kernel. Kernels differ
      tenfold, so no constant fits three in four. The other quarter allows for a hiccup of the host.
  - id: download-time
    kind: agreement
    step: job
    of: the download
    reported: reported_download_ms
    truth: trace-download
    harness: download_ms
    within: 0.1
    or_within_ms: 0.05
    untraced_within: 0.6
    untraced_or_within_ms: 0.1
    repetitions: 0.75
    advice: The clock must start once the kernel has finished, stop after the copy, and be read in milliseconds.
    reason: >
      Events add some microseconds to a tiny copy. Half of the copies take over a millisecond, so a
      small constant fails. Without a trace the truth is another copy, and two pageable copies can
      differ by half.
