PREFIX ?= /usr/local
# Some shells leave the ~ of PREFIX=~/.local to the program.
INSTALL_ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
INSTALLED_PROGRAM = $(INSTALL_ROOT)/bin/cprofconv
INSTALLED_MANUAL = $(INSTALL_ROOT)/share/man/man1/cprofconv.1
INSTALLED_COMPLETION = $(INSTALL_ROOT)/share/bash-completion/completions/cprofconv
INSTALLED_DOCS = $(INSTALL_ROOT)/share/doc/cprofconv

MANUAL := $(BUILD)/cprofconv.1
MAIN_HELP := cli/help/convert.txt
HELP_TEXTS := $(MAIN_HELP) $(filter-out $(MAIN_HELP),$(wildcard cli/help/*.txt))
DOCS = $(wildcard README.md) $(shell find docs -type f)

.PHONY: install uninstall man

install: $(PROGRAM) $(MANUAL) $(BUILD)/copyright ## install under PREFIX (/usr/local); takes DESTDIR
	install -D -m 755 $(PROGRAM) "$(INSTALLED_PROGRAM)"
	install -D -m 644 $(MANUAL) "$(INSTALLED_MANUAL)"
	install -D -m 644 packaging/completion.bash "$(INSTALLED_COMPLETION)"
	install -D -m 644 $(BUILD)/copyright "$(INSTALLED_DOCS)/copyright"
	@for page in $(DOCS); do install -D -m 644 $$page "$(INSTALLED_DOCS)/$$page" || exit 1; done

uninstall: ## remove what install put there
	rm -f "$(INSTALLED_PROGRAM)" "$(INSTALLED_MANUAL)" "$(INSTALLED_COMPLETION)"
	rm -rf "$(INSTALLED_DOCS)"

man: $(MANUAL) ## write the man page from the --help texts

$(MANUAL): packaging/manual.py $(HELP_TEXTS) Makefile | $(AFTER_DEPS)
	@sh scripts/deps.sh need python3:python3
	@mkdir -p $(@D)
	@python3 $< $(VERSION) $(SOURCE_DATE_EPOCH) $(HELP_TEXTS) > $@

# The program says whether NVIDIA's runtime is inside it.
$(BUILD)/copyright: $(PROGRAM) LICENSE packaging/linked.txt packaging/linked-live.txt
	@mkdir -p $(@D)
	@{ cat LICENSE && echo && cat packaging/linked.txt && \
		if $(PROGRAM) --version | grep -q 'with live mode'; then \
			echo && cat packaging/linked-live.txt; fi; } > $@
