/**
 * {@code firn import}, which turns the table of Leaf, Tinyid or CosId into SegmentPool manifests. Start at
 * {@link dev.firn.cli.importer.ImportCommand}.
 */
@NullMarked
package dev.firn.cli.importer;

import org.jspecify.annotations.NullMarked;
