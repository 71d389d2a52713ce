export const loadUsd = 0;
