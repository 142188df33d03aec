format: 1
added_in_edition: 2
title: Feeding the GPU
minutes: 30
needs_first: [6, 16]
symptoms:
  - My GPU's utilization jumps between full and nothing
  - The GPU waits for my data loader
  - Prefetching made my program run out of memory
story: >
  You score a data set that is far larger than the memory you may use. The reader is quick until it has to
  open the next file, and on average it keeps up with the GPU. Yet the GPU is idle half of the time.
task: Keep the GPU busy through the reader's pauses, with memory that does not grow with the data set.
question:
  text: You add a second buffer, and read the next batch while the GPU works on this one. How much of the idle time goes?
  choices:
    - All of it, because the reader keeps up on average.
    - None of it, because the reader is no faster than before.
    - Half of it at most.
  answer: 3
  because: >
    Opening a file takes longer than six kernels, and the batches in hand keep the GPU busy for only
    one or two. The reader could make up for that between its pauses, but it has nowhere to put the batches.
fault:
  text: What is the fault?
  choices:
    - Nothing is read ahead, so the GPU has no work while the host reads.
    - The uploads are too slow to keep up with the kernels.
    - The kernels are too short to be worth a launch.
  answer: 1
  because: >
    The kernels come in groups of eight, with a long gap between the groups. In a gap the host is reading,
    and for the rest of the time it waits for a kernel when it could be reading.
hints:
  - How many kernels would fit into one of the long gaps? What is the host doing between the gaps, and what could it be doing?
  - Let the reader run ahead, into a fixed ring of buffers that holds more work than a pause lasts. It must stop when it comes round to a buffer that the GPU still needs, and wait for that buffer alone.
  - Give each buffer an event. Call cudaEventRecord after the last work that uses the buffer, and cudaEventSynchronize just before you read into it again.
wrong_output:
  advice: Each batch must be evaluated once, and stay in its buffer until the GPU has read it. When the files are cached, the reader laps any ring that does not make it wait.
  mark: {at: uploads, label: uploads that may come after their buffer was refilled}
orders_work: true
teaches: [gpu-starved]
starter_fails: [speed]
checks:
  - id: host-memory
    kind: tally
    step: feed
    series: host_mib
    of: MiB held on the host
    at_most: 48
    advice: Pinned and pageable memory both count. Use a fixed number of buffers, and make the reader wait when all are full.
    reason: A ring that covers a pause needs about 8 MiB, and the data set has 256. The rest is room for what the driver allocates. The bound is allowed_bytes in lesson.hpp.
  - id: device-memory
    kind: tally
    step: feed
    series: device_mib
    of: MiB held on the GPU
    at_most: 48
    advice: A batch needs its place on the GPU only until its kernel has ended. Use that place again. What a memory pool keeps for you counts too.
    reason: As for the host. A memory pool takes 32 MiB at once, however little is asked of it, and must pass.
  - id: speed
    kind: ratio
    step: feed
    against: floor_ms
    at_most: 1.2
    advice: The GPU runs out of work while the reader opens a file. Enough batches must be queued by then to last through the pause.
    mark: {at: gaps, label: the GPU waits for the reader}
    reason: >
      Each of four pauses lasts 6.5 kernels, and there are 40 kernels. With seven batches queued when a pause
      begins, the ratio is 1. With two it is about 1.45, with one 1.55, and with none 1.8. The floor uses one
      stream, so an answer needs no overlap of copies and kernels, which not every system has.
