#!/bin/sh
exec sh "$1"
