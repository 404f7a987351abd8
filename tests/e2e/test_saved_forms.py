"""Files that a spreadsheet, a mail or a web page changed give the right rows or a clear error."""

import re

from harness import FIXTURES, Case

HEAD = "# CUDA_PROFILE_LOG_VERSION 2.0\n# CUDA_DEVICE 0 Tesla C2050\n"


class DecimalMarks(Case):
    def refused(self, log, message):
        self.assertEqual(self.rows("-", stdin=log, status=1), [])
        self.assertRegex(self.stderr, message)

    def test_a_count_grouped_by_dots_between_commas(self):
        log = "method,gputime,dram reads\nk,220,136.192\n"
        self.refused(log, r":2: error: .*136\.192.*--decimal")
        row = self.row("-", "--decimal", "comma", stdin=log)
        self.assertEqual(row["dram_read_bytes"], 136192 * 32)
        self.assertEqual(self.row("-", stdin=log.replace("220", "220.5"))["time_us"], 220.5)

    def test_a_point_that_a_spreadsheet_took_for_grouping(self):
        log = "method;gputime;cputime\nk;143.744;1.183.428\n"
        self.refused(log, r":2: error: the time 1\.183\.428 may have lost its decimal point")
        self.assertEqual(self.row("-", "--decimal", "comma", stdin=log)["time_us"], 143744)
        self.assertEqual(self.row("-", stdin=log + "j;1,5;2\n")["time_us"], 143744)
        summary = "Time(%);Time;Calls;Avg;Min;Max;Name\n%;ms;;ms;ms;ms;\n"
        summary += "100.000.000;4.000.000;2;2.000.000;2.000.000;2.000.000;k(int)\n"
        self.refused(summary, r":3: error: the time 4\.000\.000 may have lost")

    def test_cells_with_a_unit_stay_text_in_a_german_spreadsheet(self):
        log = "Device;Kernel;Invocations;Metric Name;Metric Description;Min;Max;Avg\n"
        for name, value in (
            ("gld_transactions", "131.072"),
            ("gld_throughput", "39.062500GB/s"),
            ("gld_efficiency", "50.000000%"),
        ):
            log += f"Tesla V100-SXM2-16GB (0);k(int);1;{name};Words;{value};{value};{value}\n"
        row = self.row("-", stdin=log)
        self.assertEqual(row["raw_read_bytes"], 131072 * 32)
        self.assertEqual(row["useful_read_bytes"], 131072 * 32 / 2)


class Layouts(Case):
    def test_comments_keep_naming_the_device(self):
        table = HEAD + "method,gputime,gridsizeX\nk,5.5,16\n"
        pairs = HEAD + "\nmethod=[ k ] gputime=[ 5.5 ] gridsize=[ 4, 4 ]\n"
        forms = {
            "an empty first column": re.sub(r"(?m)^(?=.)", ",", table),
            "cited in a mail": re.sub(r"(?m)^", "> ", pairs),
            "from a web page": pairs.replace(" ", "\u00a0"),
            "CR, and one LF at the end": table.replace("\n", "\r") + "\n",
        }
        for form, log in forms.items():
            with self.subTest(form):
                (row,) = self.rows("-", "--default-device", "gtx480", stdin=log)
                self.assertEqual((row["device"], row["time_us"]), ("Tesla C2050", 5.5))

    def test_a_row_that_opens_with_an_error_mark_is_no_comment(self):
        for mark in "#####", "#VALUE!":
            log = f"gputime;method\n7;j\n{mark};k2\n####\n"
            self.assertEqual(len(self.rows("-", stdin=log, status=1)), 1)
            self.assertRegex(self.stderr, ":3: error: .*error mark")

    def test_nvprof_in_any_letter_case(self):
        for name in "summary.txt", "metrics.txt", "trace.txt":
            log = (FIXTURES / "nvprof" / name).read_text()
            clean, upper, lower = (
                [(r["kind"], r["launches"], r["time_us"], r["raw_read_bytes"]) for r in rows]
                for rows in (self.rows("-", stdin=form) for form in (log, log.upper(), log.lower()))
            )
            self.assertTrue(clean)
            self.assertEqual((upper, lower), (clean, clean), name)

    def test_nvprof_text_cited_in_a_mail_or_with_tabs(self):
        for name in "metrics.txt", "trace.txt":
            log = (FIXTURES / "nvprof" / name).read_text()
            clean = self.rows("-", stdin=log)
            self.assertTrue(clean)
            for form in re.sub(r"(?m)^", "> ", log), re.sub("  +", "\t", log):
                self.assertEqual(self.rows("-", stdin=form), clean, name)
