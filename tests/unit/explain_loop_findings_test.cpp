// The findings that show only in a loop.
#include "helpers/made_up_loops.hpp"

namespace ferry::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

void expect_diagnosis(const explain::explanation& report, const char* id, const char* limit,
                      const explain::explanation& mended) {
  ASSERT_THAT(ids_in(report), ElementsAre(id));
  EXPECT_THAT(ids_in(mended), Not(Contains(id)));
  const explain::explained_loop& loop = loop_in(report);
  EXPECT_STREQ(loop.limit().key, limit);
  std::int64_t parts_ns = 0;
  for (const explain::time_share& share : loop.shares) parts_ns += share.length_ns;
  EXPECT_EQ(parts_ns, loop.length_ns());
  const double gain_ms =
      static_cast<double>(loop.steps_ns.size()) * (loop.step_ms() - loop_in(mended).step_ms());
  EXPECT_GT(report.findings[0].saving_ms, gain_ms / 2);
  EXPECT_LT(report.findings[0].saving_ms, gain_ms * 2);
}

TEST(loop_findings, a_slow_loader_starves_the_gpu) {
  const explain::explanation report = training_with([](made_up_program& program, int step) {
    program.compute(50'000);
    program.upload(1'000'000, 1 + step);
  });
  expect_diagnosis(report, "gpu-starved", "computing", loop_of(40, train));
  EXPECT_THAT(report.findings.at(0).cure, HasSubstr("num_workers"));
  EXPECT_THAT(ids_in(training_with([](auto& program, int) { program.compute(4000); })), IsEmpty())
      << "the kernels hide that";
}

TEST(loop_findings, samples_name_the_line_in_the_loop_and_then_those_where_the_time_goes) {
  const explain::explanation report = training_with([](made_up_program& program, int) {
    program.compute_at(10'000, "read", 3, 20);
    program.compute_at(40'000, "decode", 7, 20);
    program.go_to("app.py", 21);
  });
  std::vector<std::int64_t> lines;
  for (const trace::code_site& site : report.findings.at(0).sites) lines.push_back(site.line);
  EXPECT_THAT(lines, ElementsAre(20, 7, 3));

  const explain::explanation unsampled =
      training_with([](auto& program, int) { program.compute(50'000); });
  EXPECT_THAT(unsampled.findings.at(0).message, HasSubstr("just before the calls below"));
}

TEST(loop_findings, a_wait_outside_cuda_has_its_innermost_line_however_short_it_is) {
  constexpr int warm_up_line = 21;
  constexpr int reading_line = 25;
  const auto lines_named = [](std::int64_t first_kernel, std::int64_t kernel, int sampled_after) {
    const explain::explanation report = loop_of(500, [&](made_up_program& program, int step) {
      program.go_to("app.py", 2);
      program.launch("step()", step == 0 ? first_kernel : kernel);
      program.read_value_in_another_thread(step == 0 ? warm_up_line : reading_line, sampled_after);
    });
    EXPECT_THAT(ids_in(report), ElementsAre("sync-in-loop"));
    std::vector<std::int64_t> lines;
    for (const trace::code_site& site : report.findings.at(0).sites) lines.push_back(site.line);
    return lines;
  };
  EXPECT_THAT(lines_named(100, 100, 40), ElementsAre(reading_line)) << "no wait is sampled";
  EXPECT_THAT(lines_named(180, 100, 40), ElementsAre(reading_line)) << "only the warm-up's is";
  EXPECT_THAT(lines_named(300, 300, 200), ElementsAre(reading_line)) << "a slow host";
}

TEST(loop_findings, a_frameworks_short_pauses_all_over_a_step_do_not_starve_the_gpu) {
  const explain::explanation report = loop_of(40, [](made_up_program& program, int) {
    for (int place = 0; place < 12; ++place) {
      program.compute(500);
      program.launch(fmt::format("stage_{}()", place), 100);
    }
  });
  EXPECT_THAT(ids_in(report), IsEmpty());
  EXPECT_STREQ(loop_in(report).limit().key, "computing");
}

TEST(loop_findings, the_same_table_staged_by_a_framework_is_a_repeated_upload_with_its_staging) {
  const explain::explanation report = loop_of(40, [](made_up_program& program, int step) {
    if (step == 39) program.read_value();
    program.compute(8000);
    program.upload(20'000'000, 1);
    program.launch("apply()", 10);
    program.wait();
  });
  ASSERT_THAT(ids_in(report), Contains("repeated-upload"));
  EXPECT_THAT(ids_in(report), Not(Contains("gpu-starved")));
  EXPECT_NEAR(report.findings.at(0).saving_ms, 390, 30);
}

TEST(loop_findings, a_loop_over_tensors_is_launch_bound_and_not_small_copies) {
  const auto over_tensors = [](int launches) {
    return loop_of(30, [=](made_up_program& program, int) {
      for (const char* kernel : {"norm()", "clip()", "count()"}) program.launch(kernel, 2);
      for (int tensor = 0; tensor < launches; ++tensor) {
        program.compute(30);
        program.launch("at::native::add()", 200 / launches);
        program.copy_on_gpu(1024);
      }
    });
  };
  const explain::explanation report = over_tensors(100);
  expect_diagnosis(report, "launch-bound", "launching", over_tensors(1));
  EXPECT_THAT(report.findings.at(0).cure, HasSubstr("torch._foreach_"));
}

TEST(loop_findings, only_the_same_bytes_are_a_repeated_upload) {
  const auto uploading = [](int batches, bool reads_result) {
    return training_with([=](auto& program, int step) {
      if (reads_result && step == 39) program.read_value();
      program.upload(100'000'000, 1 + step % batches);
    });
  };
  expect_diagnosis(uploading(1, true), "repeated-upload", "copies", loop_of(40, train));
  EXPECT_THAT(ids_in(uploading(10, true)), IsEmpty()) << "each batch returns in the next epoch";
  EXPECT_THAT(ids_in(uploading(1, false), false), Contains("repeated-upload")) << "a benchmark";
}

TEST(loop_findings, a_handle_for_each_step_is_set_up_and_not_only_an_allocation) {
  const auto with_events = [](int events) {
    return training_with([=](made_up_program& program, int) {
      program.allocate_and_free("device", 6000);
      for (int event = 0; event < events; ++event) program.call("cudaEventCreateWithFlags", 1);
    });
  };
  expect_diagnosis(with_events(16), "setup-in-loop", "allocating", loop_of(40, train));
  expect_diagnosis(with_events(2), "allocation-in-loop", "allocating", loop_of(40, train));
  const explain::explanation streams =
      training_with([](auto& program, int) { program.call("cudaStreamCreate", 12'000); });
  expect_diagnosis(streams, "setup-in-loop", "allocating", loop_of(40, train));
  EXPECT_THAT(streams.findings.at(0).message, HasSubstr("cudaStreamCreate"));
}

TEST(loop_findings, compiling_on_every_step_is_set_up_and_not_a_slow_loader) {
  const explain::explanation report = training_with([](made_up_program& program, int) {
    program.compute(200'000);
    program.call("cuModuleLoadData", 900);
  });
  EXPECT_THAT(ids_in(report), ElementsAre("setup-in-loop"));
  EXPECT_NEAR(report.findings.at(0).saving_ms, 39 * 196, 200);
}

TEST(loop_findings, samples_that_go_up_one_by_one_are_small_copies_though_each_is_waited_for) {
  const explain::explanation report = training_with([](made_up_program& program, int step) {
    for (int sample = 1; sample <= 256; ++sample) {
      program.compute(15);
      program.upload(3000, 256 * step + sample);
      program.wait();
    }
  });
  expect_diagnosis(report, "small-copies", "copies", loop_of(40, train));
}

TEST(loop_findings, a_masks_count_is_a_wait_and_is_found_at_its_line) {
  const auto by_class = [](bool masked) {
    return loop_of(200, [=](made_up_program& program, int) {
      const auto run = [&](int line, const char* kernel) {
        program.go_to("metric.py", line);
        program.compute(10);
        program.launch(kernel, 3);
      };
      run(8, "at::native::equal()");
      if (masked) {
        run(9, "cub::DeviceReduceKernel()");
        program.read_value();
        run(9, "cub::DeviceSelectSweepKernel()");
      }
      run(10, "at::native::sum()");
    });
  };
  const explain::explanation report = by_class(true);
  expect_diagnosis(report, "sync-in-loop", "launching", by_class(false));
  EXPECT_THAT(report.findings.at(0).cure, HasSubstr("torch.where"));
  EXPECT_EQ(report.findings.at(0).sites.at(0).line, 9);
}

// A step begins with a long kernel, and reads a value after seven short ones. A recorded step's
// short launches take 35 us each. Untraced, the step takes 550 us.
double saving_per_step_us(std::int64_t long_kernel, const step_code& read) {
  const explain::explanation report = loop_of(100, [&](made_up_program& program, int step) {
    program.launch("multiply()", long_kernel);
    for (int index = 0; index < 20; ++index) {
      if (index == 7) read(program, step);
      program.compute(30);
      program.launch(fmt::format("part_{}()", index), 1);
    }
    for (int stretch = 0; step == 49 && stretch < 50; ++stretch) program.rest(5500, 220);
  });
  for (const auto* list : {&report.findings, &report.minor}) {
    for (const explain::explained_finding& each : *list) {
      if (each.id == "sync-in-loop")
        return 1000 * each.saving_ms / static_cast<double>(loop_in(report).steps_ns.size());
    }
  }
  return 0;
}

void read_value(made_up_program& program, int /*step*/) { program.read_value(); }

TEST(loop_findings, a_wait_saves_as_much_whichever_call_blocks) {
  const double in_the_wait_us = saving_per_step_us(300, read_value);
  EXPECT_GT(in_the_wait_us, 100);
  EXPECT_NEAR(saving_per_step_us(300, [](auto& program, int) { program.read_value_in_the_copy(); }),
              in_the_wait_us, 0.1 * in_the_wait_us);
}

// Recorded, the host comes 245 us after the long launch, and finds the GPU idle.
TEST(loop_findings, a_wait_that_tracing_hides_still_counts) {
  EXPECT_GT(saving_per_step_us(230, read_value), 40);
  EXPECT_EQ(saving_per_step_us(100, read_value), 0) << "that kernel is over in any case";
}

TEST(loop_findings, the_launch_that_computes_a_condition_is_saved_with_its_read) {
  EXPECT_NEAR(saving_per_step_us(300, [](auto& program, int) { program.read_bytes(1); }),
              saving_per_step_us(300, read_value) + 30, 3);
}

TEST(loop_findings, an_allocators_own_time_is_saved_with_its_calls) {
  const auto saving_after = [](std::int64_t bookkeeping) {
    const explain::explanation report = training_with([=](made_up_program& program, int) {
      for (int block = 0; block < 50; ++block) {
        program.compute(bookkeeping);
        program.allocate_and_free("device", 100);
      }
    });
    EXPECT_THAT(ids_in(report), ElementsAre("allocation-in-loop"));
    return report.findings.at(0).saving_ms;
  };
  EXPECT_NEAR(saving_after(25) - saving_after(0), 40 * 50 * 0.025, 5);
}

TEST(loop_findings, a_wait_that_costs_nothing_is_not_mentioned) {
  const explain::explanation report =
      training_with([](auto& program, int) { program.read_value(); });
  EXPECT_THAT(ids_in(report), IsEmpty());
  EXPECT_THAT(ids_in(report, false), Not(Contains("sync-in-loop")));
}

TEST(loop_findings, a_saved_run_shows_no_temporary_file_of_nvccs) {
  const explain::explanation report = training_with([](made_up_program& program, int) {
    program.go_to("/tmp/tmpxft_00001a2b_00000000-6_app.cudafe1.cpp", 31);
    program.allocate_and_free("device", 6000);
  });
  EXPECT_THAT(report.findings.at(0).sites, ElementsAre(trace::code_site{"step"}));
}

}  // namespace
}  // namespace ferry::test
