"""One small program in every language: `Shop` has a `Db`, and `Shop.checkout` calls `Db.save` and `Shop.log`.

`Cache.save` is a namesake that nothing calls. RULE marks a line for a comment, and `%s` one for a statement.
"""

import textwrap
from typing import NamedTuple


class Program(NamedTuple):
    db: tuple[str, str]  # a path and its text
    shop: tuple[str, str]
    comments: tuple[str, ...] = ("//", "/* */", "/** */")
    build: tuple[tuple[str, str], ...] = ()

    def files(self, rule="", statement=""):
        path, text = self.shop
        shop = textwrap.dedent(text).removeprefix("\n").replace("RULE", rule).replace("%s", statement)
        return dict((*self.build, self.db, (path, shop.encode())))


_SCRIPT_DB = "export class Db {\n  save() {}\n}\nexport class Cache {\n  save() {}\n}\n"
_JAVASCRIPT = """
    RULE
    import { Db } from './db'
    class Shop {
      db = new Db()
      log() {}
      checkout(stream) {
        this.db.save()
        this.log()
        stream.save()
        %s
      }
    }
"""
_TYPESCRIPT = _JAVASCRIPT.replace("db = new Db()", "db: Db").replace("(stream)", "(stream: Stream)")

PROGRAMS = {
    "Python": Program(
        ("db.py", "class Db:\n  def save(self): ...\nclass Cache:\n  def save(self): ...\n"),
        (
            "shop.py",
            """
            RULE
            from db import Db
            class Shop:
              db: Db
              def log(self): ...
              def checkout(self, stream):
                self.db.save()
                self.log()
                stream.save()
                %s
            """,
        ),
        ("#", '""" """'),
    ),
    "JavaScript": Program(("db.js", _SCRIPT_DB), ("shop.js", _JAVASCRIPT)),
    "TypeScript": Program(("db.ts", _SCRIPT_DB), ("shop.ts", _TYPESCRIPT)),
    "Vue": Program(
        ("db.ts", _SCRIPT_DB),
        (
            "Shop.vue",
            f'<template><p/></template>\n<script setup lang="ts">{textwrap.dedent(_TYPESCRIPT)}</script>\n',
        ),
    ),
    "Java": Program(
        ("db/Db.java", "package db;\nclass Db {\n  void save() {}\n}\nclass Cache {\n  void save() {}\n}\n"),
        (
            "Shop.java",
            """
            RULE
            import db.Db;
            class Shop {
              Db db;
              void log() {}
              void checkout(Stream stream) {
                db.save();
                log();
                stream.save();
                %s;
              }
            }
            """,
        ),
    ),
    "Go": Program(
        (
            "db/db.go",
            "package db\ntype Db struct{}\nfunc (Db) save() {}\ntype Cache int\nfunc (Cache) save() {}\n",
        ),
        (
            "shop.go",
            """
            RULE
            package shop
            import "acme/db"
            type Shop struct{ db db.Db }
            func (s Shop) log() {}
            func (s Shop) checkout(stream Stream) {
              s.db.save()
              s.log()
              stream.save()
              %s
            }
            """,
        ),
        build=(("go.mod", "module acme\n"),),
    ),
    "Rust": Program(
        (
            "db.rs",
            "struct Db;\nimpl Db { fn save(&self) {} }\nstruct Cache;\nimpl Cache { fn save(&self) {} }\n",
        ),
        (
            "shop.rs",
            """
            RULE
            use crate::db::Db;
            struct Shop { db: Db }
            impl Shop {
              fn log(&self) {}
              fn checkout(&self, stream: Stream) {
                self.db.save();
                self.log();
                stream.save();
                %s;
              }
            }
            """,
        ),
        ("//", "///", "//!", "/* */", "/** */"),
        (("lib.rs", "mod db;\nmod shop;\n"),),
    ),
    "C": Program(
        (
            "db.h",
            "struct Db {};\nvoid Db_save(struct Db *d) {}\nstruct Cache {};\nvoid Cache_save(void) {}\n",
        ),
        (
            "shop.c",
            """
            RULE
            #include "db.h"
            struct Shop { struct Db *db; };
            void Shop_log(struct Shop *s) {}
            void Shop_checkout(struct Shop *s, Stream *stream) {
              Db_save(s->db);
              Shop_log(s);
              stream->Cache_save();
              %s;
            }
            """,
        ),
    ),
    "C++": Program(
        ("db.hpp", "class Db {\n  void save() {}\n};\nclass Cache {\n  void save() {}\n};\n"),
        (
            "shop.cpp",
            """
            RULE
            #include "db.hpp"
            class Shop {
              Db* db;
              void log() {}
              void checkout(Stream& stream) {
                db->save();
                log();
                stream.save();
                %s;
              }
            };
            """,
        ),
        ("//", "///", "/* */", "/** */"),
    ),
    "C#": Program(
        ("Db.cs", "namespace Data;\nclass Db {\n  void save() {}\n}\nclass Cache {\n  void save() {}\n}\n"),
        (
            "Shop.cs",
            """
            RULE
            using Data;
            class Shop {
              Db db;
              void log() {}
              void checkout(Stream stream) {
                db.save();
                log();
                stream.save();
                %s;
              }
            }
            """,
        ),
    ),
    "Kotlin": Program(
        ("Db.kt", "package data\nclass Db {\n  fun save() {}\n}\nclass Cache {\n  fun save() {}\n}\n"),
        (
            "Shop.kt",
            """
            RULE
            import data.Db
            class Shop(val db: Db) {
              fun log() {}
              fun checkout(stream: Stream) {
                db.save()
                log()
                stream.save()
                %s
              }
            }
            """,
        ),
    ),
    "Ruby": Program(
        ("db.rb", "class Db\n  def save; end\nend\nclass Cache\n  def save; end\nend\n"),
        (
            "shop.rb",
            """
            RULE
            require_relative "db"
            class Shop
              def log; end
              def checkout(stream)
                @db ||= Db.new
                @db.save
                log
                stream.save
                %s
              end
            end
            """,
        ),
        ("#", "=begin =end"),
    ),
    "PHP": Program(
        (
            "Db.php",
            "<?php namespace Data;\nclass Db {\n  function save() {}\n}\n"
            "class Cache {\n  function save() {}\n}\n",
        ),
        (
            "Shop.php",
            r"""
            <?php
            RULE
            use Data\Db;
            class Shop {
              private Db $db;
              function log() {}
              function checkout(Stream $stream) {
                $this->db->save();
                $this->log();
                $stream->save();
                %s;
              }
            }
            """,
        ),
        ("//", "#", "/* */", "/** */"),
    ),
}
