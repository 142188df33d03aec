format: 1
added_in_edition: 2
title: Is it faster?
order: 10.5
minutes: 25
needs_first: [1, 2]
symptoms:
  - My speed-up was gone when I measured again
  - Whichever version I time first wins
story: >
  You have changed a kernel, and want to know whether that helped. You time the old version, A, ten times
  and then the new one, B, ten times, on a GPU that slows down as it warms up.
task: Make compare() say faster, slower or no difference, with an interval that holds the true ratio.
question:
  text: Some of the changes do nothing, so B is exactly as fast as A. What will the program say about those?
  choices:
    - That B is faster about as often as that it is slower.
    - Nearly always that B is slower.
    - That the ratio is 1, because a median removes the noise.
  answer: 2
  because: >
    B always runs after A, when the GPU is warmer and slower. A median removes the odd slow run, but not a
    drift that all ten runs share.
fault:
  text: All ten runs of A come first, and then all ten of B. What is the fault?
  choices:
    - The host does not wait for a kernel before it launches the next.
    - The slowest run decides each version's figure.
    - Whatever changes over time is counted as a difference between A and B.
  answer: 3
  because: >
    The versions run at different times, so a drift cannot be told from a real change. And with a single
    figure for each, nothing shows how much of their difference is chance.
hints:
  - Print the twenty times in the order in which they were taken. Would B look the same if it went first?
  - Neighbouring runs meet nearly the same conditions. Run A and B in pairs, and keep one ratio for each pair. Then ask how sure you can be of the median of those ratios.
  - Sort the ratios of 60 pairs with std::sort. The page says how many to drop from each end. What is left spans the interval, and there is a difference only if 1 lies outside it.
starter_fails: [conclusions, intervals]
checks:
  - id: conclusions
    kind: tally
    step: compare
    series: wrong_conclusions
    of: wrong conclusions
    at_most: 5
    timing_errors: true
    advice: Let the drift strike both versions alike, and name a winner exactly when your interval leaves out 1.
    mark: {at: kernels, label: no two runs meet the same conditions}
    reason: >
      Eight comparisons have each truth, so an answer that never says "no difference" gets at least 8 wrong, and a
      constant 16. A 95% interval is wrong about one in twenty of the eight that have no difference.
  - id: intervals
    kind: tally
    step: compare
    series: misses
    of: intervals that miss the truth
    at_most: 7
    timing_errors: true
    advice: Work the interval out from how much your pairs' ratios scatter. The noise differs between comparisons, so no fixed margin will do.
    reason: >
      A 95% interval misses more than 7 of 24 about once in 70,000 checks. A single figure misses them all.
  - id: width
    kind: tally
    step: compare
    series: wide_intervals
    of: needlessly wide intervals
    at_most: 5
    timing_errors: true
    advice: Use all of your runs, compare each with its neighbour, and keep the outliers from stretching the interval. It is an interval for the typical ratio, and need not hold most of the samples.
    reason: >
      Without this, an interval from zero to infinity would pass. The limit follows each comparison's noise, and is
      about twice what 60 pairs need. A fixed margin that suits the noisy comparisons is too wide for all 8 quiet ones.
