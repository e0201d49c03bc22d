#!/bin/sh
printf %s "$1"
