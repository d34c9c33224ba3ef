package org.agoradb.core.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Puts a failed file operation in words, where the JDK gives only the path. */
public final class FileErrors {
    private FileErrors() {}

    public static String describe(IOException error) {
        if (error instanceof NoSuchFileException) {
            return error.getMessage() + ": no such file or folder";
        }
        if (error instanceof AccessDeniedException) {
            return error.getMessage() + ": permission denied";
        }
        if (error instanceof FileAlreadyExistsException) {
            return error.getMessage() + ": a file is already there";
        }
        if (error instanceof CharacterCodingException) {
            return "the text is not UTF-8";
        }
        return String.valueOf(error.getMessage());
    }
}
