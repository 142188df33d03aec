format: 1
added_in_edition: 2
title: Unchanged data
order: 13.3
minutes: 25
needs_first: [5, 13]
symptoms:
  - My copy is slower than my kernel
  - I upload the same data on every step
  - My uploads are pinned, and still take most of each step
story: >
  The host keeps a table of 16,384 rows of bytes, and rewrites about 200 of them in each step. The kernels
  need floats, so after each step you convert the table and upload it.
task: Keep the GPU's table up to date, and move little more than the bytes that changed.
question:
  text: Which one change would gain the most?
  choices:
    - Pinning the floats.
    - Uploading bytes, and converting them on the GPU.
    - Converting and uploading only the rows that changed.
  answer: 3
  because: >
    Pinning makes the upload several times faster, and bytes are a quarter the size of floats. But only about
    one row in 80 has changed, and the GPU already has the others.
fault:
  text: What is the fault?
  choices:
    - The upload is far larger than what has changed.
    - The upload is split into too many small copies.
    - The upload waits for a kernel that is still running.
  answer: 1
  because: >
    There is one upload and no kernel. About 200 kB have changed, and the upload carries 67 MB, which the
    host has spent the time before it converting.
hints:
  - How many bytes does an update upload, and how many of them are news to the GPU?
  - Device memory keeps its values from one step to the next, and a kernel can turn a byte into a float. The rows that changed are scattered, so remember what lesson 13 did with small pieces.
  - Pack the changed rows and their numbers into a buffer that you pin once, and upload what you filled with cudaMemcpyAsync. In the same stream, launch a kernel with one block for each row, which writes that row's floats.
wrong_output:
  advice: Each value that is checked is the score of one row. Every row in the list must reach its own place, after its upload has arrived, and the other rows must stay as they are.
orders_work: true
teaches: [repeated-upload]
starter_fails: [bytes, speed]
checks:
  - id: bytes
    kind: copied
    step: update
    direction: up
    against: changed_bytes
    called: the bytes that changed
    at_most: 1.5
    advice: Upload only the rows that changed, and upload them as bytes. A kernel can make the floats.
    mark: {at: uploads, label: more crosses the link than has changed}
    reason: The changed rows and their numbers are barely over 1x. The same rows are 2x as 16-bit values, and 4x as floats.
  - id: speed
    kind: ratio
    step: update
    against: floor_ms
    at_most: 4
    advice: Touch only the rows in the list, on the host as well as on the GPU. Send them together, from a buffer that you allocate once.
    reason: The floor is tens of microseconds, so the bound leaves room for a few more calls. A kernel that fetches the whole table takes about 8 times as long, and a copy for each row about 12.
