# A thin front for CMake. Each target fetches what it lacks; see tools/setup.sh.
BUILD ?= build
PREFIX ?= /opt/outcrop
CMAKE_FLAGS ?=

WITH = tools/setup.sh $(BUILD)/packages
CONFIGURE = cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)

.PHONY: all demo test install package bench-cpu bench-gpu rivals docs clean

all:
	$(WITH) build -- sh -c '$(CONFIGURE) && cmake --build $(BUILD)'

demo: all
	$(WITH) build -- $(BUILD)/bin/outcrop info
	$(WITH) build -- $(BUILD)/bin/example_c
	@if [ -e $(BUILD)/bin/example_fortran ]; then $(WITH) build -- $(BUILD)/bin/example_fortran; \
	else echo "The Fortran example is left out: there is no Fortran compiler."; fi

test:
	$(WITH) test -- sh -c '$(CONFIGURE) -DOUTCROP_TESTS=ON && cmake --build $(BUILD)'
	$(WITH) test -- ctest --test-dir $(BUILD) --output-on-failure --parallel 2

install: all
	$(WITH) build -- cmake --install $(BUILD) --prefix $(PREFIX)

package: CMAKE_FLAGS += -DCMAKE_CUDA_ARCHITECTURES="80;90"
package: all
	cd $(BUILD) && cpack

bench-cpu: rivals
bench-cpu bench-gpu: CMAKE_FLAGS += -DOUTCROP_RIVALS=ON
bench-cpu bench-gpu: bench-%: all
	$(WITH) build -- python3 -m bench.compare $* --build $(BUILD) --tsv $(BUILD)/$*.tsv $(BENCH_FLAGS)

rivals:
	$(WITH) build -- python3 -m bench.rivals $(BUILD)

docs:
	$(WITH) build -- python3 -m tools.generate docs docs/reference

clean:
	rm -rf $(BUILD)
