# Entry points; CMakePresets.json has the rest. PRESET chooses the build, and FILES the example's input.
PRESET ?= fat
BUILD = $(if $(filter fat,$(PRESET)),build,build/$(PRESET))

.PHONY: all setup test-setup configure run everything test pack lint clean

all: configure
	cmake --build --preset $(PRESET) --target omptensor omptensor_shared omptensor-info

setup:
	@toolchains/setup.sh

configure: setup
	cmake --preset $(PRESET)

run: all
	cmake --build --preset $(PRESET) --target example_join
	$(BUILD)/examples/join $(FILES)

test-setup:
	@toolchains/setup.sh gfortran git libopenmpi-dev openmpi-bin pkgconf python3-dev

everything: test-setup configure
	cmake --build --preset $(PRESET)

test: everything
	ctest --preset $(PRESET) -j $(shell nproc)

pack: everything
	tests/pack.sh $(BUILD) $(BUILD)/omptensor-pack.tar.xz

lint:
	tools/lint.sh

clean:
	rm -rf build
