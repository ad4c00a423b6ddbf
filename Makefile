# Entry points; CMakePresets.json has the rest. PRESET chooses the build, CMAKE_OPTIONS adjusts it,
# FILES is the example's input, and ROWS are those of bench-cpu: a pattern, or --maps.
PRESET ?= fat
BUILD = $(if $(filter fat,$(PRESET)),build,build/$(PRESET))

# Set-up's tools come first: see toolchains/setup.sh. Two presets need conda-forge's own LLVM.
ifneq ($(OMPTENSOR_SETUP),skip)
export OMPTENSOR_CONDA_LLVM ?= $(if $(filter newest,$(PRESET)),22,$(if $(filter dist,$(PRESET)),19))
export PATH := $(CURDIR)/.toolkits/$(if $(OMPTENSOR_CONDA_LLVM),conda-$(OMPTENSOR_CONDA_LLVM),tools)/bin:$(PATH)
endif
SHELL = /bin/bash

INTERFACE = tests/consumer/interface.txt

.PHONY: all setup test-setup configure run everything test report bench-cpu eigen-gpu generated dist packages pack lint-setup lint clean

all: configure
	cmake --build --preset $(PRESET) --target omptensor omptensor_shared omptensor-info

setup:
	@toolchains/setup.sh

configure: setup
	cmake --preset $(PRESET) $(CMAKE_OPTIONS)

run: all
	cmake --build --preset $(PRESET) --target example_join
	$(BUILD)/examples/join $(FILES)

test-setup:
	@toolchains/setup.sh test
	-@! grep -qs '^12' /etc/debian_version || $(MAKE) -s .toolkits/hip

# Only HIP's headers are wanted. Installing them would bring an old runtime too.
.toolkits/hip:
	rm -rf $@.part && mkdir -p $@.part
	cd $@.part && apt-get download -qq -o APT::Sandbox::User=root libamdhip64-dev && dpkg -x *.deb .
	mv $@.part $@

everything: test-setup configure
	cmake --build --preset $(PRESET)

test: everything
	ctest --preset $(PRESET) -j $(shell nproc)

report: everything
	tools/report.sh $(BUILD)

bench-cpu: all
	@toolchains/setup.sh eigen
	cmake --build --preset $(PRESET) --target eigen-ops
	OMPTENSOR_BUILD=$(BUILD) .toolkits/python/bin/python bench/cpu.py '$(ROWS)'

# Eigen's side of bench/eigen_gpu.py. It needs nvcc; the pack carries it once it is built.
EIGEN_GPU_ARCH ?= sm_90
eigen-gpu: $(BUILD)/bench/libeigen-gpu.so

$(BUILD)/bench/libeigen-gpu.so: bench/eigen_gpu.cu | .toolkits/eigen
	mkdir -p $(@D)
	nvcc -std=c++17 -O3 -DNDEBUG -arch=$(EIGEN_GPU_ARCH) --expt-relaxed-constexpr -cudart static \
	  -shared -Xcompiler -fPIC -isystem .toolkits/eigen/include/eigen3 $< -o $@

.toolkits/eigen:
	.toolkits/python/bin/pip install -q 'py-rattler==0.30.*'
	.toolkits/python/bin/python toolchains/conda_install.py $@.part .toolkits/cache --no-deps eigen=5.0.1
	mv $@.part $@

generated:
	python3 -B tools/make_fortran.py >bindings/fortran/omptensor_c.f90
	python3 -B tools/make_fortran_elementwise.py >bindings/fortran/omptensor_elementwise.f90
	python3 -B tools/make_operations.py cxx >include/omptensor/cxx/operations.inc
	python3 -B tools/make_operations.py header >bindings/python/core/operations.h
	python3 -B tools/make_operations.py stub >bindings/python/omptensor/_operations.pyi
	python3 -B tools/make_reference.py >docs/reference.md
	python3 -B tools/record_interface.py | LC_ALL=C sort -u -o $(INTERFACE) - $(INTERFACE)
	python3 -B bench/chart.py docs/performance.md >docs/speed.svg

dist:
	@env -u OMPTENSOR_CONDA_LLVM $(MAKE) PRESET=dist packages

packages:
	@toolchains/setup.sh dist
	@$(MAKE) all
	toolchains/dist.sh $(BUILD)

pack: everything
	tests/pack.sh $(BUILD) $(BUILD)/omptensor-pack.tar.xz

lint-setup: test-setup
	@toolchains/setup.sh test lint

lint: lint-setup
	tools/lint.sh

clean:
	rm -rf build
