"""The checks on students' answers, with a module for each part of the book.

A check takes the answer first, then any results that it depends on, and returns a `Mark`.
"""
