# SPDX-License-Identifier: GPL-3.0-or-later

# An object library, so that the C++ tests can reach what the shared library hides.
add_library(gpudsp-objects OBJECT
    blocks/block.cc
    blocks/block_runtime.cc
    blocks/commands.cc
    blocks/deadlock.cc
    blocks/detector_control.cc
    blocks/device_ring.cc
    blocks/device_source.cc
    blocks/discard.cc
    blocks/emitter_sorter.cc
    blocks/failure.cc
    blocks/flowgraph_watch.cc
    blocks/frame_tags.cc
    blocks/input_port.cc
    blocks/iq_convert.cc
    blocks/iq_source.cc
    blocks/istft.cc
    blocks/kernel.cc
    blocks/lag_watch.cc
    blocks/latest_pdws.cc
    blocks/masking_block.cc
    blocks/median_mask.cc
    blocks/output_port.cc
    blocks/paced_source.cc
    blocks/pdw_extractor.cc
    blocks/pdw_origin.cc
    blocks/pdw_sink.cc
    blocks/pinned_source.cc
    blocks/profiler.cc
    blocks/pulse_detector.cc
    blocks/pulse_fft.cc
    blocks/pulse_sink.cc
    blocks/pulse_source.cc
    blocks/ring_block.cc
    blocks/rx_tags.cc
    blocks/separator.cc
    blocks/stage_pump.cc
    blocks/staging.cc
    blocks/stft.cc
    blocks/tag_route.cc
    compute/device.cc
    compute/device_choice.cc
    compute/history.cc
    compute/host_devices.cc
    compute/host_fft.cc
    compute/host_mapping.cc
    compute/link_speed.cc
    compute/memory.cc
    compute/meter.cc
    compute/metered_call.cc
    compute/prefetcher.cc
    emitters/adoption.cc
    emitters/bids.cc
    emitters/cells.cc
    emitters/chains.cc
    emitters/channel_list.cc
    emitters/emitters.cc
    emitters/frames.cc
    emitters/group.cc
    emitters/grouping.cc
    emitters/hoppers.cc
    emitters/jittered_pair.cc
    emitters/modes.cc
    emitters/partition.cc
    emitters/periodic_part.cc
    emitters/places.cc
    emitters/recurrences.cc
    emitters/rhythm.cc
    emitters/rhythm_list.cc
    emitters/roster.cc
    emitters/sighting.cc
    emitters/sorter.cc
    emitters/tally.cc
    emitters/trains.cc
    io/byte_reader.cc
    io/chunks.cc
    io/draft_file.cc
    io/file.cc
    io/file_names.cc
    io/frame_feed.cc
    io/hdf5_structures.cc
    io/hdf5_table.cc
    io/iq_recording.cc
    io/pdw_annotations.cc
    io/pdw_csv.cc
    io/pdw_hdf5.cc
    io/pdw_npy.cc
    io/pdw_output.cc
    io/pulse_recording.cc
    io/recording_layout.cc
    io/recording_reader.cc
    io/recording_writer.cc
    io/sigmf_document.cc
    io/sigmf_layout.cc
    io/sigmf_metadata.cc
    io/sigmf_writer.cc
    io/sound_file.cc
    io/sound_structure.cc
    io/tar.cc
    io/text_feed.cc
    io/wav_layout.cc
    iq/converter.cc
    iq/converter_cpu.cc
    iq/host_reader.cc
    iq/transcoder.cc
    kernel/cache.cc
    kernel/definitions.cc
    kernel/device_code.cc
    kernel/expressions.cc
    kernel/functions.cc
    kernel/host_compiler.cc
    kernel/host_faults.cc
    kernel/host_program.cc
    kernel/listing.cc
    kernel/program.cc
    kernel/recipe.cc
    kernel/runner.cc
    kernel/signature.cc
    kernel/statements.cc
    kernel/tokens.cc
    options/checks.cc
    options/formats.cc
    options/text.cc
    options/times.cc
    pulse/analyser.cc
    pulse/analyser_cpu.cc
    pulse/analyser_simd.cc
    pulse/detection_rules.cc
    pulse/detector.cc
    pulse/detector_cpu.cc
    pulse/detector_simd.cc
    pulse/pulse.cc
    pulse/pulse_pairing.cc
    pulse/stream_clock.cc
    pulse/stream_detector.cc
    scene/cast.cc
    scene/renderer.cc
    scene/renderer_cpu.cc
    scene/schedule.cc
    spectral/continuation.cc
    spectral/forward.cc
    spectral/framing.cc
    spectral/inverse.cc
    spectral/mask.cc
    spectral/median.cc
    spectral/median_cpu.cc
    spectral/separation.cc
    spectral/spectral_cpu.cc
    spectral/window_design.cc
    spectral/windows.cc
    whole/array_drain.cc
    whole/array_feed.cc
    whole/array_kernel.cc
    whole/file_separation.cc
    whole/pdw_merger.cc
    whole/pdws.cc
    whole/scene_files.cc
    whole/spectral_job.cc)
target_include_directories(gpudsp-objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_link_libraries(gpudsp-objects PUBLIC
    gnuradio::gnuradio-runtime gnuradio::gnuradio-fft fftw3f::fftw3f fmt::fmt hwy::hwy
    nlohmann_json::nlohmann_json PkgConfig::sndfile Threads::Threads ${CMAKE_DL_LIBS})

foreach(name common cu_complex elementwise host standard)
    file(READ kernel/prelude/${name}.h prelude_${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernel/prelude/${name}.h)
endforeach()
configure_file(kernel/prelude.cc.in prelude.cc @ONLY)
target_sources(gpudsp-objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/prelude.cc)

# Without fused multiply-adds the CPU and the GPU round alike, and so find the same pulses.
# The others let the compiler vectorise the loops over lanes; none changes a result.
target_compile_options(gpudsp-objects PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-ffp-contract=off>"
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")

if(GPUDSP_HAS_CUDA)
    target_sources(gpudsp-objects PRIVATE
        compute/cuda_calls.cc
        compute/cuda_device.cc
        compute/cuda_fft.cc
        compute/cuda_stream.cc
        compute/cuda_survey.cu
        iq/converter_cuda.cu
        kernel/analysis.cc
        kernel/compiler_figures.cc
        kernel/cuda_module.cc
        kernel/cuda_program.cc
        kernel/nvrtc.cc
        pulse/analyser_cuda.cu
        pulse/detector_cuda.cu
        scene/renderer_cuda.cu
        spectral/median_cuda.cu
        spectral/spectral_cuda.cu)
    target_compile_definitions(gpudsp-objects PUBLIC GPUDSP_WITH_CUDA)
    list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
    target_compile_definitions(gpudsp-objects PRIVATE GPUDSP_CUDA_HEADERS="${cuda_headers}")
    target_compile_options(gpudsp-objects PRIVATE
        "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
    target_link_libraries(gpudsp-objects PUBLIC CUDA::cudart_static CUDA::cufft)
    set_source_files_properties(iq/converter_cuda.cu pulse/detector_cuda.cu
                                scene/renderer_cuda.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
    set_source_files_properties(pulse/analyser_cuda.cu
                                PROPERTIES COMPILE_OPTIONS "--prec-sqrt=false;--prec-div=false")
    # Unfused, so that a sample gets the same bits on each path through a kernel.
    set_source_files_properties(spectral/spectral_cuda.cu
                                PROPERTIES COMPILE_OPTIONS "--fmad=false;--prec-div=false")
else()
    target_sources(gpudsp-objects PRIVATE compute/cuda_absent.cc kernel/cuda_absent.cc)
endif()

# These spend most of their compile time in other libraries' headers, so each folder is one
# unit. The writers of PDWs stay apart, lest a large unit use up the budget for inlining.
foreach(folder blocks compute io kernel options whole)
    get_target_property(members gpudsp-objects SOURCES)
    list(FILTER members INCLUDE REGEX "^${folder}/.*\\.cc$")
    list(FILTER members EXCLUDE REGEX "^io/(pdw_|hdf5_table)")
    set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_target_properties(gpudsp-objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

add_library(gnuradio-gpudsp SHARED)
target_link_libraries(gnuradio-gpudsp PRIVATE gpudsp-objects PUBLIC gnuradio::gnuradio-runtime)
target_include_directories(gnuradio-gpudsp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(gnuradio-gpudsp INTERFACE cxx_std_17)
set_target_properties(gnuradio-gpudsp PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gnuradio-gpudsp EXPORT gnuradio-gpudsp)

if(BUILD_TESTING)
    add_executable(qa_gpudsp qa_main.cc iq/qa_samples.cc pulse/qa_chunking.cc
                   spectral/qa_stage_chunking.cc)
    target_link_libraries(qa_gpudsp PRIVATE gpudsp-objects Boost::unit_test_framework)
    target_compile_definitions(qa_gpudsp PRIVATE BOOST_TEST_DYN_LINK)
    set_target_properties(qa_gpudsp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

    # The readers again, under the sanitizers. scripts/test asks for this target.
    get_target_property(readers gpudsp-objects SOURCES)
    list(FILTER readers INCLUDE REGEX
         "^options/|transcoder|^io/(byte_r|chunks|file|frame|iq_|sigmf_m|tar|text_|.*_layout)")
    add_executable(qa_headers EXCLUDE_FROM_ALL qa_main.cc io/qa_headers.cc ${readers})
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(qa_headers PRIVATE -O1 ${sanitizers})
    target_compile_definitions(qa_headers PRIVATE BOOST_TEST_DYN_LINK _GLIBCXX_ASSERTIONS
                               HWY_COMPILE_ONLY_STATIC)
    target_include_directories(qa_headers PRIVATE ${PROJECT_SOURCE_DIR}/include .)
    target_link_options(qa_headers PRIVATE ${sanitizers})
    target_link_libraries(qa_headers PRIVATE
        Boost::unit_test_framework fmt::fmt hwy::hwy nlohmann_json::nlohmann_json)
    set_target_properties(qa_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                          UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()
